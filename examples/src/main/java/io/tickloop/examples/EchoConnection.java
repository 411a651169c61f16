package io.tickloop.examples;

import io.tickloop.CommonTimeout;
import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.Ready;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/**
 * One connection of an echo server. It stops reading while the client is not taking its echo, and hangs up when idle.
 */
final class EchoConnection {
    private final SocketChannel channel;
    private final Runnable onIdle;
    private final ByteBuffer buffer = ByteBuffer.allocate(4096);

    private EchoConnection(SocketChannel channel, Runnable onIdle) {
        this.channel = channel;
        this.onIdle = onIdle;
    }

    /** Starts serving a non-blocking channel on the base. It may be called from any thread. */
    static void serve(EventBase base, SocketChannel channel, CommonTimeout idle, Runnable onIdle) {
        base.newIo(channel, Interest.READ, new EchoConnection(channel, onIdle)::onReady)
                .persistent()
                .add(idle);
    }

    private void onReady(IoEvent event, Ready ready) throws IOException {
        if (ready.isTimeout()) {
            onIdle.run();
        } else if (!ready.isClosed() && echo(ready)) {
            event.interest(buffer.position() > 0 ? Interest.WRITE : Interest.READ);
            return;
        }
        event.cancel();
        channel.close();
    }

    /** Returns false if the client has ended the stream or reset the connection. */
    private boolean echo(Ready ready) {
        try {
            if (ready.isReadable() && channel.read(buffer) < 0) {
                return false;
            }
            channel.write(buffer.flip());
            buffer.compact();
            return true;
        } catch (IOException reset) {
            return false;
        }
    }
}
