package io.tickloop.it.backend;

import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.channels.SelectableChannel;
import java.util.Locale;

/** A watch on a pipe of its own, which counts what is reported for it. For the child JVMs of this package. */
final class Probe implements Watch {
    static final Backend.Sink SINK = new Backend.Sink() {
        @Override
        public void ready(Watch watch, boolean readable, boolean writable, boolean peerClosed) {
            ((Probe) watch).readies++;
        }

        @Override
        public void closed(Watch watch) {
            ((Probe) watch).closes++;
        }
    };

    final Pipe pipe = Pipe.open();
    int readies;
    int closes;
    private Object state;

    Probe() throws IOException {
        pipe.source().configureBlocking(false);
    }

    /** Opens a backend without loading the others, which Java 17 cannot. */
    static Backend open(String name) throws Exception {
        String capitalized = name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1);
        Class<?> provider = Class.forName("io.tickloop.backend." + name + "." + capitalized + "BackendProvider");
        return ((BackendProvider) provider.getConstructor().newInstance()).open();
    }

    Probe readable() throws IOException {
        pipe.sink().write(ByteBuffer.allocate(1));
        return this;
    }

    void close() throws IOException {
        pipe.source().close();
        pipe.sink().close();
    }

    @Override
    public SelectableChannel channel() {
        return pipe.source();
    }

    @Override
    public int descriptor() {
        throw new IllegalStateException();
    }

    @Override
    public boolean wantsRead() {
        return true;
    }

    @Override
    public boolean wantsWrite() {
        return false;
    }

    @Override
    public boolean wantsPeerClose() {
        return false;
    }

    @Override
    public boolean isEdgeTriggered() {
        return false;
    }

    @Override
    public Object attachment() {
        return state;
    }

    @Override
    public void attach(Object attachment) {
        state = attachment;
    }
}
