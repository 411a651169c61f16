package io.tickloop.net;

import static io.tickloop.net.Requests.ABORT;
import static io.tickloop.net.Requests.CLOSE;
import static io.tickloop.net.Requests.CLOSE_WHEN_DONE;
import static io.tickloop.net.Requests.FAIL;
import static io.tickloop.net.Requests.FAIL_AFTER_INPUT;
import static io.tickloop.net.Requests.PAUSE;
import static io.tickloop.net.Requests.START_TLS;
import static java.util.Objects.checkFromIndexSize;
import static java.util.Objects.requireNonNull;

import io.tickloop.EventBase;
import io.tickloop.net.ListenerStatistics.Failure;
import io.tickloop.net.buffer.FileRange;
import io.tickloop.net.report.Aborted;
import io.tickloop.net.report.Causes;
import io.tickloop.net.report.LimitPassed;
import io.tickloop.net.report.UnreadInput;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * The side of a connection that the program sees. Its methods only queue output or make {@link Requests}, on which the
 * {@link Driver} acts on the loop's thread, so no callback runs from inside a call.
 */
final class SocketConnection implements Connection {
    final Driver driver;

    private final ConnectionHandler handler;
    private final @Nullable Acceptor acceptor;

    /** The settings that were given to {@link #startTls}. */
    private volatile @Nullable Settings upgrade;

    /** What the error handler is told of, once the connection has freed its memory. It is for the loop's thread. */
    private @Nullable Throwable error;

    SocketConnection(
            ConnectionLoop loop,
            Settings settings,
            ConnectionHandler handler,
            boolean accepted,
            @Nullable Acceptor acceptor) {
        settings.checkUsableOn(loop.base);
        this.handler = requireNonNull(handler, "handler");
        this.acceptor = acceptor;
        this.driver = new Driver(this, loop, settings, accepted);
    }

    static Connection connect(
            EventBase base, SocketAddress address, ConnectionOptions options, ConnectionHandler handler) {
        var connection = new SocketConnection(ConnectionLoop.of(base), options.settings, handler, false, null);
        connection.driver.requests.loop.submit(() -> connection.driver.startConnecting(address));
        return connection;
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
        connection.driver.requests.loop.submit(() -> connection.driver.start(channel, false));
        return connection;
    }

    @Override
    public Input input() {
        return driver.receiver.input;
    }

    @Override
    public boolean write(byte[] bytes) {
        return driver.outbox.write(bytes, 0, bytes.length);
    }

    @Override
    public boolean write(byte[] bytes, int offset, int length) {
        return driver.outbox.write(bytes, checkFromIndexSize(offset, length, bytes.length), length);
    }

    @Override
    public boolean write(ByteBuffer bytes) {
        boolean queued = driver.outbox.write(bytes, bytes.position(), bytes.remaining());
        bytes.position(bytes.limit());
        return queued;
    }

    @Override
    public boolean write(Input bytes) {
        return driver.outbox.write(bytes);
    }

    @Override
    public boolean writeShared(ByteBuffer bytes) {
        return driver.outbox.writeShared(bytes);
    }

    @Override
    public boolean writeFile(FileChannel file, long position, long count) {
        Settings.checkRange("The position", position, 0, Long.MAX_VALUE);
        Settings.checkRange("The count", count, 0, Long.MAX_VALUE - position);
        var range = new FileRange(requireNonNull(file, "file"), position, count);
        if (count > 0 && driver.outbox.add(range)) {
            return true;
        }
        range.release();
        return driver.outbox.acceptsWrites();
    }

    @Override
    public boolean writeLater(CompletionStage<byte[]> bytes) {
        return driver.outbox.writeLater(requireNonNull(bytes, "bytes"));
    }

    @Override
    public boolean isWritable() {
        return driver.outbox.isWritable();
    }

    @Override
    public void pauseReading() {
        driver.requests.make(PAUSE);
    }

    @Override
    public void resumeReading() {
        driver.receiver.resume();
    }

    @Override
    public void pipeTo(Connection destination) {
        driver.pipes().connectTo(((SocketConnection) requireNonNull(destination, "destination")).driver.pipes());
    }

    @Override
    public boolean startTls(ConnectionOptions options) {
        if (options.settings.tlsContext == null) {
            throw new IllegalArgumentException("startTls() needs options with tls(context)");
        }
        // Under the connection's lock, so that each write, and a close, is either before the upgrade or after it.
        synchronized (driver.requests) {
            if (driver.settings.tlsContext != null || upgrade != null) {
                throw new IllegalStateException("This connection has TLS already");
            }
            if (!driver.outbox.addTlsStart()) {
                return false;
            }
            upgrade = options.settings;
            driver.requests.note(START_TLS, 0);
        }
        if (base().isLoopThread()) {
            // At once, or the handler's own loop would go on to read commands that were injected behind STARTTLS.
            driver.receiver.setInputAside();
        }
        return true;
    }

    @Override
    public @Nullable SSLSession tlsSession() {
        return driver.link.session();
    }

    @Override
    public @Nullable String applicationProtocol() {
        return driver.link.applicationProtocol();
    }

    @Override
    public void shutdownOutput() {
        driver.requests.endOutput(0);
    }

    @Override
    public void close() {
        driver.requests.endOutput(CLOSE);
    }

    @Override
    public void abort() {
        driver.requests.fail(ABORT, new Aborted("The connection was aborted"));
    }

    @Override
    public void readTimeout(Duration timeout) {
        driver.receiver.changeTimeout(Settings.checkTimeout("readTimeout", timeout));
    }

    @Override
    public void writeTimeout(Duration timeout) {
        driver.sender.changeTimeout(Settings.checkTimeout("writeTimeout", timeout));
    }

    @Override
    public @Nullable SocketAddress localAddress() {
        return driver.link.localAddress();
    }

    @Override
    public @Nullable SocketAddress remoteAddress() {
        return driver.link.remoteAddress();
    }

    @Override
    public long bytesReceived() {
        return driver.receiver.received();
    }

    @Override
    public long bytesSent() {
        return driver.sender.sent();
    }

    @Override
    public long bytesQueued() {
        return driver.outbox.size();
    }

    @Override
    public EventBase base() {
        return driver.requests.base();
    }

    @Override
    public String toString() {
        return driver.link.describe();
    }

    @Override
    public ConnectionHandler handler() {
        return handler;
    }

    @Nullable
    Settings upgrade() {
        return upgrade;
    }

    // ---- What a handler does by default.

    void closeWhenDone() {
        driver.requests.make(CLOSE_WHEN_DONE);
    }

    void reportUnhandled(Throwable cause) {
        if (error != null || cause instanceof Aborted || cause instanceof UnreadInput) {
            return;
        }
        Failure kind = kindOfFailure();
        boolean ourDoing = kind == Failure.LIMIT
                || kind == Failure.HANDLER
                || (kind == Failure.HANDSHAKE && Causes.isServersFault(cause));
        if (!driver.isAccepted()
                || (kind != null && ourDoing && driver.requests.loop.logOf(kind).isNews(cause))) {
            driver.requests.loop.report(cause, this);
        }
    }

    /** Returns null if it has closed in order. */
    private @Nullable Failure kindOfFailure() {
        Throwable cause = driver.requests.cause();
        int way = driver.requests.firstFailure();
        if (!driver.requests.has(FAIL)) {
            return null;
        } else if (cause instanceof Aborted) {
            return Failure.OTHER;
        } else if (cause instanceof LimitPassed) {
            return Failure.LIMIT;
        } else if (way == FAIL_AFTER_INPUT) {
            return cause instanceof SSLException && tlsSession() == null ? Failure.HANDSHAKE : Failure.RESET;
        } else if (way == ABORT) {
            return Failure.HANDLER;
        }
        return cause instanceof SocketTimeoutException ? Failure.TIMEOUT : Failure.OTHER;
    }

    // ---- For the driver.

    /** Counts the engine of an upgrade towards the default of {@code maxConnections}, or fails the connection. */
    boolean makeRoomForEngine() {
        if (acceptor != null && acceptor.isLimitedByHeap() && !HeapShare.hasRoomForUpgrade()) {
            driver.requests.failNamed(
                    ABORT,
                    new LimitPassed("There is no room for another TLS engine, since connections fill over half of the"
                            + " heap. Give the JVM more, or set maxConnections"));
            return false;
        }
        driver.takeShare(HeapShare.ENGINE);
        return true;
    }

    ReplySize replies() {
        return acceptor == null ? driver.requests.loop.replies : acceptor.replies;
    }

    void reportAtClose(Throwable thrown) {
        error = error == null ? thrown : error;
    }

    void closed(@Nullable Throwable cause) {
        try {
            if (acceptor != null) {
                acceptor.roster.remove(this, kindOfFailure());
            }
            handler.onClose(this, cause);
        } catch (Throwable thrown) {
            driver.requests.loop.report(thrown, this);
        } finally {
            input().clear();
            driver.giveShareBack();
            if (acceptor != null) {
                acceptor.freePlace();
            }
        }
        if (error != null) {
            driver.requests.loop.report(error, this);
        }
    }
}
