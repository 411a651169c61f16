package io.tickloop.net;

import io.tickloop.Callback;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.Ready;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Takes a connection from its start to {@code onClose}. It owns the channel and its event, and makes every call of the
 * handler. It is for the loop's thread, or the one that closes the base.
 */
final class Driver implements Callback<IoEvent> {
    /** Bounds the last reads before a close, which keep unread bytes from turning it into a reset. */
    private static final int LAST_READS = 16;

    private final SocketConnection connection;
    private final Loop loop;
    private final Sender sender;
    private final Receiver receiver;
    private final ConnectionHandler handler;
    private final @Nullable Listener listener;

    /** The neighbours in the loop's list. */
    @Nullable
    Driver older;

    @Nullable
    Driver newer;

    boolean enqueued;

    private @Nullable Connector connector;
    private @Nullable SocketChannel channel;
    private @Nullable Transport transport;
    private @Nullable IoEvent event;
    private @Nullable Deadline closeDeadline;
    private boolean started;
    private boolean open;
    private boolean reported;
    private boolean flushedForLastTime;

    /** Whether the rest of {@link #advance} is still to come, which makes a wake from a callback needless. */
    private boolean receiving;

    /** One of the handler's methods. */
    interface Call {
        void on(ConnectionHandler handler, Connection connection) throws Exception;
    }

    Driver(SocketConnection connection, ConnectionHandler handler, @Nullable Listener listener) {
        this.connection = connection;
        this.loop = connection.loop;
        this.sender = connection.sender;
        this.receiver = connection.receiver;
        this.handler = handler;
        this.listener = listener;
    }

    // ---- Starting.

    void startConnecting(SocketAddress address) {
        begin();
        try {
            if (connection.failure() == null) {
                connector = new Connector(connection, address);
                connector.start();
            }
        } catch (Throwable cause) {
            failUnlessBaseClosed(cause);
        }
        loop.serve(this, null);
    }

    void start(SocketChannel connected) {
        begin();
        channel = connected;
        try {
            Sockets.configure(connected, connection.settings);
            attach(connected);
        } catch (Throwable cause) {
            failUnlessBaseClosed(cause);
        }
        loop.serve(this, null);
    }

    private void begin() {
        started = true;
        loop.add(this);
    }

    void attach(SocketChannel connected) throws IOException {
        connector = null;
        channel = connected;
        connection.connected(connected);
        transport = new PlainTransport(connected);
        event = loop.base.newIo(connected, Interest.READ, this).persistent().onRefusal(connection::fail);
        event.add();
    }

    // ---- Serving.

    void wake() {
        if (!receiving) {
            loop.enqueue(this);
        }
    }

    boolean isOpen() {
        return open;
    }

    @Override
    public void run(IoEvent source, Ready ready) {
        if (ready.isClosed()) {
            connection.fail(new ClosedChannelException());
        }
        loop.serve(this, ready);
    }

    void serve(@Nullable Ready ready) {
        if (!started || connection.isClosed() || loop.base.isClosed()) {
            return;
        }
        boolean done = false;
        try {
            connection.pipes.followDestination();
            if (connection.failure() == null) {
                done = transport == null ? connection.isClosing() && sender.queued() == 0 : advance(transport, ready);
            }
        } catch (Throwable cause) {
            failUnlessBaseClosed(cause);
        } finally {
            receiving = false;
        }
        if (done || connection.failure() != null) {
            finish(false);
        }
    }

    /** Does all that can be done now, and returns whether the connection has come to an orderly end. */
    private boolean advance(Transport via, @Nullable Ready ready) throws IOException {
        if (!via.handshake()) {
            watch(via.interest(false, false));
            return false;
        }
        receiving = true;
        if (!open) {
            open = true;
            call(ConnectionHandler::onOpen);
        }
        if (connection.failure() == null) {
            receiver.receive(via, ready != null && via.allowsRead(ready));
        }
        receiving = false;
        connection.pipes.followDestination();
        if (connection.failure() != null) {
            return false;
        }
        if (sender.send(via, ready != null && via.allowsWrite(ready))) {
            receiver.outputDrained();
            connection.pipes.wakeSources();
            if (sender.acceptsWrites()) {
                call(ConnectionHandler::onWritable);
            }
        }
        if (sender.hasEnded() && (receiver.hasEnded() || (connection.isClosing() && hasWaitedForPeer(via)))) {
            return true;
        }
        watch(via.interest(receiver.prepareToWait(via), sender.isBlocked()));
        return false;
    }

    private void watch(Interest interest) {
        if (event != null && event.interest() != interest) {
            event.interest(interest);
        }
    }

    private boolean hasWaitedForPeer(Transport via) throws IOException {
        if (closeDeadline == null) {
            closeDeadline = Deadline.of(connection, connection.settings.closeTimeout, "closeTimeout");
        }
        if (closeDeadline == null) {
            return false;
        }
        closeDeadline.update(true, false);
        if (closeDeadline.hasPassed()) {
            discardUnread(via);
        }
        return closeDeadline.hasPassed();
    }

    private void discardUnread(Transport via) throws IOException {
        int reads = 0;
        while (reads < LAST_READS && receiver.discard(via)) {
            reads++;
        }
    }

    void call(Call callback) {
        try {
            callback.on(handler, connection);
        } catch (Throwable thrown) {
            reported = true;
            connection.fail(thrown);
            loop.report(thrown);
        }
    }

    /** Sends a pipe's input from where it lies, and leaves in it what has to be queued. */
    void sendDirectly(Input input) {
        if (open && transport != null) {
            try {
                input.skip(sender.sendDirectly(transport, input.view()));
                wake();
            } catch (IOException cause) {
                connection.fail(cause);
            }
        }
    }

    /** A base that is closing refuses events and work. That is no failure here: its close hook is about to come. */
    void failUnlessBaseClosed(Throwable cause) {
        boolean refusal = cause instanceof IllegalStateException || cause instanceof RejectedExecutionException;
        if (refusal && loop.base.isClosed()) {
            return;
        }
        connection.fail(cause);
        if (!(cause instanceof IOException)) {
            reported = true;
            loop.report(cause);
        }
    }

    // ---- Closing.

    void flushForLastTime() {
        try {
            if (connection.failure() == null && open && transport != null) {
                // A stream that a pipe was still feeding is cut, and must not look complete.
                boolean cut = connection.pipes.hasSources() && sender.acceptsWrites();
                flushedForLastTime = sender.sendLast(transport) && !cut;
                discardUnread(transport);
            }
        } catch (Throwable cause) {
            // The peer may be a listener or a connection of this same base, so its reset is not news.
            connection.fail(new Aborted("The base was closed, and the last flush failed", cause));
        }
        sender.end();
    }

    void closeWithBase() {
        connection.fail(new Aborted("The base was closed"));
        finish(flushedForLastTime);
    }

    private void finish(boolean spareReset) {
        Throwable cause = connection.markClosed();
        loop.remove(this);
        try {
            releaseSocket(cause != null && !spareReset);
            sender.release();
            receiver.release();
            connection.pipes.closed(cause);
        } catch (Throwable unexpected) {
            loop.report(unexpected);
        }
        try {
            handler.onClose(connection, cause);
        } catch (Throwable thrown) {
            loop.report(thrown);
        }
        receiver.input.clear();
        if (listener != null) {
            listener.closed(connection);
        }
    }

    private void releaseSocket(boolean reset) {
        try {
            if (connector != null) {
                connector.cancel();
            }
            if (closeDeadline != null) {
                closeDeadline.cancel();
            }
            if (event != null) {
                event.cancel();
            }
        } finally {
            if (channel != null && reset) {
                Sockets.reset(channel);
            } else if (channel != null) {
                Sockets.close(channel);
            }
            connector = null;
            transport = null;
        }
    }

    /** What a handler without an {@code onClose} of its own does with a cause. */
    void reportUnhandled(Throwable cause) {
        if (!connection.accepted && !reported && !(cause instanceof Aborted)) {
            reported = true;
            loop.report(cause);
        }
    }
}
