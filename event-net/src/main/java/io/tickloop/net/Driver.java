package io.tickloop.net;

import io.tickloop.Callback;
import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.Ready;
import io.tickloop.net.buffer.Buffers;
import io.tickloop.net.socket.Connector;
import io.tickloop.net.socket.Sockets;
import io.tickloop.net.time.Deadline;
import io.tickloop.net.transport.Engines;
import io.tickloop.net.transport.PlainTransport;
import io.tickloop.net.transport.TlsTransport;
import io.tickloop.net.transport.Transport;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/**
 * Takes a connection from its start to {@code onClose}. It owns the channel and its event, and makes every call of the
 * handler. It is for the loop's thread, or the one that closes the base.
 */
final class Driver implements Callback<IoEvent>, Connector.Outcome, Transport.Host {
    /** Bounds the last reads before a close, which keep unread bytes from turning it into a reset. */
    private static final int LAST_READS = 16;

    private final SocketConnection connection;
    private final ConnectionLoop loop;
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

    /** The address that was asked for, whose name a TLS client checks. */
    private @Nullable SocketAddress target;

    private @Nullable Connector connector;
    private @Nullable SocketChannel channel;
    private @Nullable Transport transport;
    private @Nullable IoEvent event;
    private @Nullable Deadline closeDeadline;
    private Duration handshakeTimeout = Deadline.NEVER;
    private @Nullable Deadline handshakeDeadline;
    private boolean started;
    private boolean open;

    /** Whether the handshake of an upgrade to TLS has begun, and the handler has not been told of its end. */
    private boolean upgrading;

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
        target = address;
        try {
            if (connection.failure() == null) {
                connector = new Connector(loop.base, address, connection.settings.forConnecting(), this);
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
            Sockets.configure(connected, connection.settings.socketOptions);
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

    @Override
    public void connected(SocketChannel connected) throws IOException {
        attach(connected);
        wake();
    }

    @Override
    public void cannotConnect(Throwable cause) {
        failUnlessBaseClosed(cause);
    }

    private void attach(SocketChannel connected) throws IOException {
        connector = null;
        channel = connected;
        connection.connected(connected);
        transport = new PlainTransport(connected);
        if (connection.settings.tlsContext != null) {
            transport = secure(transport, connection.settings, Receiver.NO_BYTES);
        }
        event = loop.base.newIo(connected, Interest.READ, this).persistent().onRefusal(connection::fail);
        event.add();
    }

    private Transport secure(Transport plain, Settings settings, byte[] readBefore) throws IOException {
        SSLEngine engine = connection.accepted
                ? Engines.forServer(settings.forTls())
                : Engines.forClient(settings.forTls(), target != null ? target : connection.remoteAddress());
        handshakeTimeout = settings.handshakeTimeout;
        handshakeDeadline = newDeadline(handshakeTimeout);
        return new TlsTransport(this, settings.forTls(), engine, plain, readBefore);
    }

    // ---- Serving.

    Deadline newDeadline(Duration timeout) {
        return new Deadline(loop.base, timeout, () -> loop.serve(this, null));
    }

    @Override
    public EventBase base() {
        return loop.base;
    }

    @Override
    public Buffers buffers() {
        return loop.buffers;
    }

    @Override
    public boolean hasQueuedOutput() {
        return sender.queued() > 0;
    }

    @Override
    public boolean isClosing() {
        return connection.isClosing();
    }

    @Override
    public void wake() {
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
                done = transport == null ? isClosedUnused() : advance(transport, ready);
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

    private boolean isClosedUnused() {
        return !open && connection.isClosing() && sender.queued() == 0;
    }

    /** Does all that can be done now, and returns whether the connection has come to an orderly end. */
    private boolean advance(Transport via, @Nullable Ready ready) throws IOException {
        if (!shakeHands(via)) {
            watch(via.interest(false, false));
            return isClosedUnused();
        }
        receiving = true;
        if (!open) {
            open = true;
            call(ConnectionHandler::onOpen);
        } else if (upgrading) {
            upgrading = false;
            call(ConnectionHandler::onSecure);
        }
        if (connection.failure() == null) {
            receiver.receive(via, ready != null && ready.isReadable());
        }
        receiving = false;
        connection.pipes.followDestination();
        if (connection.failure() != null) {
            return false;
        }
        if (sender.send(via, ready != null && ready.isWritable())) {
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
        Settings upgrade = connection.upgrade();
        if (upgrade != null && sender.hasReachedHold()) {
            // An upgrade from another thread may have come after the line above, and the read timeout must stand still.
            receiver.prepareToWait(via);
            transport = secure(via, upgrade, receiver.takeInputForHandshake());
            upgrading = true;
            wake();
        }
        return false;
    }

    private boolean shakeHands(Transport via) throws IOException {
        if (handshakeDeadline == null || !(via instanceof TlsTransport tls)) {
            return true;
        }
        if (tls.handshake()) {
            handshakeDeadline.cancel();
            handshakeDeadline = null;
            connection.secured(tls.session(), tls.applicationProtocol());
            return true;
        }
        // Progress does not restart it, or a peer could drag a handshake out byte by byte.
        handshakeDeadline.update(true, false);
        if (handshakeDeadline.hasPassed()) {
            throw Deadline.failure("The TLS handshake did not finish", "handshakeTimeout", handshakeTimeout);
        }
        return false;
    }

    private void watch(Interest interest) {
        if (event != null && event.interest() != interest) {
            event.interest(interest);
        }
    }

    private boolean hasWaitedForPeer(Transport via) throws IOException {
        if (closeDeadline == null) {
            closeDeadline = newDeadline(connection.settings.closeTimeout);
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
            if (connection.failure() == null && open && !upgrading && transport != null) {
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
            if (transport != null) {
                transport.release();
            }
            if (handshakeDeadline != null) {
                handshakeDeadline.cancel();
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
