package io.tickloop.backend.cases;

import io.tickloop.spi.Watch;
import java.io.IOException;
import java.nio.channels.SelectableChannel;

/** A watch for reading, which is level-triggered at first. */
public final class ReadWatch implements Watch {
    private final SelectableChannel channel;
    private final int descriptor;
    private boolean edgeTriggered;
    private Object state;

    private ReadWatch(SelectableChannel channel, int descriptor) {
        this.channel = channel;
        this.descriptor = descriptor;
    }

    public static ReadWatch of(SelectableChannel channel) throws IOException {
        return new ReadWatch(channel.configureBlocking(false), -1);
    }

    public static ReadWatch raw(int descriptor) {
        return new ReadWatch(null, descriptor);
    }

    public ReadWatch edgeTriggered() {
        edgeTriggered = true;
        return this;
    }

    @Override
    public SelectableChannel channel() {
        return channel;
    }

    @Override
    public int descriptor() {
        return descriptor;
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
        return edgeTriggered;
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
