package io.tickloop.stress.soak;

import io.tickloop.CommonTimeout;
import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.Ready;
import io.tickloop.stress.soak.Audit.PlannedFailure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** An echo server on loopback, run by the base under test. */
final class EchoServer implements AutoCloseable {
    /** Makes the connection's callback throw, which leaves it to the error handler to {@link #hangUp}. */
    static final byte PLEASE_THROW = '!';

    private static final int BACKLOG = 1024;

    private final EventBase base;
    private final Audit audit;
    private final CommonTimeout idleTimeout;
    private final ServerSocketChannel listener = ServerSocketChannel.open();
    private final ByteBuffer buffer = ByteBuffer.allocate(1024);
    private final AtomicLong hungUp = new AtomicLong();
    private volatile @Nullable Thread waiter;

    EchoServer(EventBase base, Audit audit) throws IOException {
        this.base = base;
        this.audit = audit;
        idleTimeout = base.commonTimeout(Audit.PATIENCE.multipliedBy(2));
        listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), BACKLOG);
        listener.configureBlocking(false);
        base.newIo(listener, Interest.READ, (event, ready) -> accept())
                .persistent()
                .add();
    }

    SocketAddress address() throws IOException {
        return listener.getLocalAddress();
    }

    private void accept() throws IOException {
        for (SocketChannel channel = listener.accept(); channel != null; channel = listener.accept()) {
            channel.configureBlocking(false);
            base.newIo(channel, Interest.READ, this::serve).persistent().add(idleTimeout);
        }
    }

    private void serve(IoEvent event, Ready ready) throws IOException, PlannedFailure {
        if (!ready.isReadable()) {
            throw new AssertionError("A live connection's callback ran for " + ready);
        }
        var channel = (SocketChannel) event.channel();
        if (!read(channel)) {
            hangUp(event);
        } else if (buffer.hasRemaining() && buffer.get(0) == PLEASE_THROW) {
            throw audit.plannedFailure();
        } else {
            channel.write(buffer); // A client has one short message under way at most, so it always fits.
        }
    }

    private boolean read(SocketChannel channel) throws IOException {
        try {
            int count = channel.read(buffer.clear());
            buffer.flip();
            return count >= 0;
        } catch (SocketException reset) {
            return false;
        }
    }

    void hangUp(IoEvent event) throws IOException {
        event.cancel();
        event.channel().close();
        hungUp.incrementAndGet();
        LockSupport.unpark(waiter);
    }

    /** Waits until the server has seen every connection end, once the clients have stopped. */
    void settle() {
        waiter = Thread.currentThread();
        Audit.await(() -> hungUp.get() == audit.connections.sum(), "The server has not seen each connection end once");
        waiter = null;
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
