package io.tickloop.net;

import static java.util.Objects.checkFromIndexSize;
import static java.util.Objects.requireNonNull;

import io.tickloop.EventBase;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * The side of a connection that any thread may call.
 *
 * <p>Its methods only record a wish (in a volatile field, or in the {@link Sender} or {@link Receiver}) and {@link #wake}
 * the connection. The {@link Driver} acts on all of them on the loop's thread, so no callback runs from inside a call.
 * The first failure wins, under this object's monitor; no other lock is taken under that.
 */
final class SocketConnection implements Connection {
    final ConnectionLoop loop;
    final Settings settings;
    final Sender sender;
    final Receiver receiver;
    final Driver driver;
    final boolean accepted;

    volatile Pipes pipes = Pipes.NONE;
    private volatile @Nullable Throwable failure;
    private volatile boolean closing;
    private volatile boolean closed;
    private volatile boolean wakeSubmitted;
    private volatile @Nullable SocketAddress localAddress;
    private volatile @Nullable SocketAddress remoteAddress;
    private volatile @Nullable SSLSession tlsSession;
    private volatile @Nullable String applicationProtocol;

    /** The settings given to {@link #startTls}, from that call until its handshake is done. */
    private volatile @Nullable Settings upgrade;

    SocketConnection(
            ConnectionLoop loop,
            Settings settings,
            ConnectionHandler handler,
            boolean accepted,
            @Nullable Listener listener) {
        settings.checkUsableOn(loop.base);
        this.loop = loop;
        this.settings = settings;
        this.accepted = accepted;
        this.sender = new Sender(this, settings);
        this.receiver = new Receiver(this, settings, accepted);
        this.driver = new Driver(this, requireNonNull(handler, "handler"), listener);
    }

    static Connection wrap(
            EventBase base,
            SocketChannel channel,
            ConnectionOptions options,
            ConnectionHandler handler,
            boolean accepted) {
        if (!channel.isOpen() || !channel.isConnected()) {
            throw new IllegalArgumentException("The channel is not connected: " + channel);
        }
        var connection = new SocketConnection(ConnectionLoop.of(base), options.settings, handler, accepted, null);
        connection.loop.submit(() -> connection.driver.start(channel));
        return connection;
    }

    @Override
    public Input input() {
        return receiver.input;
    }

    @Override
    public boolean write(byte[] bytes) {
        return sender.write(bytes, 0, bytes.length);
    }

    @Override
    public boolean write(byte[] bytes, int offset, int length) {
        return sender.write(bytes, checkFromIndexSize(offset, length, bytes.length), length);
    }

    @Override
    public boolean write(ByteBuffer bytes) {
        boolean queued = sender.write(bytes, bytes.position(), bytes.remaining());
        bytes.position(bytes.limit());
        return queued;
    }

    @Override
    public boolean write(Input bytes) {
        boolean queued = write(bytes.view());
        bytes.skip(bytes.available());
        return queued;
    }

    @Override
    public boolean isWritable() {
        return !sender.isFull() && sender.acceptsWrites();
    }

    @Override
    public void pauseReading() {
        receiver.pause();
        wake();
    }

    @Override
    public void resumeReading() {
        receiver.resume();
        wake();
    }

    @Override
    public void pipeTo(Connection destination) {
        Pipes.connect(this, (SocketConnection) requireNonNull(destination, "destination"));
    }

    @Override
    public boolean startTls(ConnectionOptions options) {
        if (options.settings.tlsContext == null) {
            throw new IllegalArgumentException("startTls() needs options with tls(context)");
        }
        // Under the sender's monitor, so that each write, and a close, is either before the upgrade or after it.
        synchronized (sender) {
            if (settings.tlsContext != null || upgrade != null || tlsSession != null) {
                throw new IllegalStateException("This connection has TLS already");
            }
            if (!sender.acceptsWrites()) {
                return false;
            }
            sender.holdLaterWrites();
            upgrade = options.settings;
        }
        if (loop.base.isLoopThread()) {
            // At once, or the handler's own loop would go on to read commands that were injected behind STARTTLS.
            receiver.setInputAside();
        }
        wake();
        return true;
    }

    @Override
    public @Nullable SSLSession tlsSession() {
        return tlsSession;
    }

    @Override
    public @Nullable String applicationProtocol() {
        return applicationProtocol;
    }

    @Override
    public void shutdownOutput() {
        sender.end();
        wake();
    }

    @Override
    public void close() {
        if (!closing) {
            sender.end();
            closing = true;
            wake();
            pipes.wakeSources();
        }
    }

    @Override
    public void abort() {
        fail(new Aborted("The connection was aborted"));
    }

    @Override
    public void readTimeout(Duration timeout) {
        receiver.changeTimeout(ConnectionOptions.checkTimeout("readTimeout", timeout));
        wake();
    }

    @Override
    public void writeTimeout(Duration timeout) {
        sender.changeTimeout(ConnectionOptions.checkTimeout("writeTimeout", timeout));
        wake();
    }

    @Override
    public @Nullable SocketAddress localAddress() {
        return localAddress;
    }

    @Override
    public @Nullable SocketAddress remoteAddress() {
        return remoteAddress;
    }

    @Override
    public long bytesReceived() {
        return receiver.received();
    }

    @Override
    public long bytesSent() {
        return sender.sent();
    }

    @Override
    public long bytesQueued() {
        return sender.queued();
    }

    @Override
    public EventBase base() {
        return loop.base;
    }

    @Override
    public String toString() {
        SocketAddress peer = remoteAddress;
        return peer == null ? "unconnected connection" : "connection " + (accepted ? "from " : "to ") + peer;
    }

    boolean isClosing() {
        return closing;
    }

    boolean isClosed() {
        return closed;
    }

    @Nullable
    Throwable failure() {
        return failure;
    }

    /** Has the connection closed with a reset, unless it has failed or closed before. */
    void fail(Throwable cause) {
        synchronized (this) {
            if (closed || failure != null) {
                return;
            }
            failure = cause;
        }
        wake();
    }

    synchronized Pipes ownPipes() {
        if (pipes == Pipes.NONE) {
            pipes = new Pipes();
        }
        return pipes;
    }

    /** Has the connection served soon. Threads that race here may each submit a task, which does no harm. */
    void wake() {
        if (closed) {
            return;
        }
        if (loop.base.isLoopThread()) {
            driver.wake();
        } else if (!wakeSubmitted) {
            wakeSubmitted = true;
            try {
                // If the base refuses, it is closing, and will close this connection.
                loop.trySubmit(() -> {
                    wakeSubmitted = false;
                    loop.serve(driver, null);
                });
            } catch (Error noTask) {
                wakeSubmitted = false;
                throw noTask;
            }
        }
    }

    void connected(SocketChannel channel) throws IOException {
        localAddress = channel.getLocalAddress();
        remoteAddress = channel.getRemoteAddress();
    }

    /** {@return the settings of an upgrade to TLS that is not yet done} */
    @Nullable
    Settings upgrade() {
        return upgrade;
    }

    void secured(SSLSession session, @Nullable String protocol) {
        applicationProtocol = protocol;
        tlsSession = session;
        upgrade = null;
        sender.releaseHeldWrites();
    }

    /** Returns the cause, which can no longer change. */
    synchronized @Nullable Throwable markClosed() {
        closed = true;
        return failure;
    }
}
