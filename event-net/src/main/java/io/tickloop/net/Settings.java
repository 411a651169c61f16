package io.tickloop.net;

import static java.util.Objects.requireNonNull;

import io.tickloop.EventBase;
import io.tickloop.net.buffer.Budget;
import io.tickloop.net.socket.SocketSettings;
import io.tickloop.net.time.Deadline;
import io.tickloop.net.transport.HandshakeQueue;
import io.tickloop.net.transport.TlsSettings;
import java.net.SocketOption;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** The values behind a {@link ConnectionOptions}. They never change once its final field has published them. */
final class Settings implements Cloneable {
    /** The default of {@code maxConnections}, which leaves the limit to the {@link HeapShare}. */
    static final int BY_HEAP = 0;

    // The marks while the budget is tight.
    private static final int TIGHT_HIGH_MARK = 4 << 10;
    private static final int TIGHT_LOW_MARK = 2 << 10;

    Duration connectTimeout = Duration.ofSeconds(30);
    Duration readTimeout = Deadline.NEVER;
    Duration writeTimeout = Duration.ofSeconds(60);
    Duration closeTimeout = Duration.ofSeconds(5);
    Duration halfClosedTimeout = Duration.ofMinutes(10);
    BufferBudget bufferBudget = BufferBudget.PROCESS;
    Duration handshakeTimeout = Duration.ofSeconds(10);
    int maxUnreadInput = 1 << 20;
    long maxQueuedOutput = 16 << 20;
    int lowMark = 32 << 10;
    int highMark = 64 << 10;
    boolean holdBack = true;
    int maxConnections = BY_HEAP;
    int backlog = 4096;
    Map<SocketOption<?>, Object> socketOptions = Map.of();

    @Nullable
    RateLimit readRate;

    @Nullable
    RateLimit writeRate;

    ConnectionOptions.@Nullable Resolver resolver;

    @Nullable
    Executor executor;

    @Nullable
    HandshakeQueue handshakes;

    @Nullable
    SSLContext tlsContext;

    @Nullable
    String tlsPeerName;

    Consumer<SSLParameters> tlsParameters = parameters -> {};
    boolean requireCloseNotify = true;

    Budget budget() {
        return bufferBudget.budget;
    }

    /** A mark above the limit would never warn a writer in time, so the limit pulls both marks down. */
    long usualHighMark() {
        return Math.min(highMark, maxQueuedOutput);
    }

    long currentHighMark() {
        return budget().isTight() ? Math.min(usualHighMark(), TIGHT_HIGH_MARK) : usualHighMark();
    }

    long currentLowMark() {
        long usual = lowMark < maxQueuedOutput ? lowMark : maxQueuedOutput / 2;
        return budget().isTight() ? Math.min(usual, TIGHT_LOW_MARK) : usual;
    }

    TlsSettings forTls() {
        return new TlsSettings(
                requireNonNull(tlsContext),
                tlsParameters,
                tlsPeerName,
                requireCloseNotify,
                handshakeTimeout,
                handshakes);
    }

    SocketSettings forConnecting() {
        return new SocketSettings(socketOptions, connectTimeout, resolver == null ? null : resolver::resolve, executor);
    }

    void checkUsableOn(EventBase base) {
        if (readRate != null) {
            readRate.checkUsableOn(base);
        }
        if (writeRate != null) {
            writeRate.checkUsableOn(base);
        }
    }

    static Duration checkTimeout(String name, Duration timeout) {
        if (requireNonNull(timeout, name).isNegative() || timeout.isZero()) {
            throw new IllegalArgumentException(
                    name + " must be positive, or ConnectionOptions.NO_TIMEOUT, but is " + timeout);
        }
        return timeout.compareTo(Deadline.NEVER) < 0 ? timeout : Deadline.NEVER;
    }

    static void checkRange(String name, long value, long least, long most) {
        if (value < least) {
            throw new IllegalArgumentException(name + " must be at least " + least + ", but is " + value);
        }
        if (value > most) {
            throw new IllegalArgumentException(name + " must be at most " + most + ", but is " + value);
        }
    }

    @Override
    public Settings clone() {
        try {
            return (Settings) super.clone();
        } catch (CloneNotSupportedException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
