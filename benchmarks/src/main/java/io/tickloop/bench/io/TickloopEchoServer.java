package io.tickloop.bench.io;

import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.bench.measure.Setup;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;

/** Echoes with one buffer for each connection, and stops reading while a write is incomplete. */
final class TickloopEchoServer implements Echo.Server {
    private static final int BUFFER_BYTES = 2048;

    private final ServerSocketChannel listener = ServerSocketChannel.open();
    private final List<SocketChannel> accepted = new ArrayList<>();
    private final EventBase base;

    TickloopEchoServer(Setup setup) throws IOException {
        listener.bind(Echo.anyLoopbackPort()).configureBlocking(false);
        base = setup.builder().build();
        base.newIo(listener, Interest.READ, (event, ready) -> accept())
                .persistent()
                .add();
        base.start();
    }

    private void accept() throws IOException {
        SocketChannel channel = listener.accept();
        if (channel == null) {
            return;
        }
        accepted.add(channel);
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
        ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
        base.newIo(channel, Interest.READ, (event, ready) -> echo(event, channel, buffer))
                .persistent()
                .add();
    }

    private static void echo(IoEvent event, SocketChannel channel, ByteBuffer buffer) throws IOException {
        if (event.interest() == Interest.READ && channel.read(buffer) < 0) {
            event.cancel();
            return;
        }
        channel.write(buffer.flip());
        Interest next = buffer.hasRemaining() ? Interest.WRITE : Interest.READ;
        buffer.compact();
        if (next != event.interest()) {
            event.interest(next);
        }
    }

    @Override
    public SocketAddress address() throws IOException {
        return listener.getLocalAddress();
    }

    @Override
    public void close() throws IOException {
        base.close();
        listener.close();
        for (SocketChannel channel : accepted) {
            channel.close();
        }
    }
}
