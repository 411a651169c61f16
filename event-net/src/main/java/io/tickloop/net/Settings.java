package io.tickloop.net;

import static java.util.Objects.requireNonNull;

import io.tickloop.EventBase;
import io.tickloop.net.socket.SocketSettings;
import io.tickloop.net.time.Deadline;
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
    int maxConnections = Integer.MAX_VALUE;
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
    SSLContext tlsContext;

    @Nullable
    String tlsPeerName;

    Consumer<SSLParameters> tlsParameters = parameters -> {};
    boolean requireCloseNotify = true;

    /** A mark above the limit would never warn a writer in time, so the limit pulls both marks down. */
    long effectiveHighMark() {
        return Math.min(highMark, maxQueuedOutput);
    }

    long effectiveLowMark() {
        return lowMark < maxQueuedOutput ? lowMark : maxQueuedOutput / 2;
    }

    TlsSettings forTls() {
        return new TlsSettings(
                requireNonNull(tlsContext), tlsParameters, tlsPeerName, requireCloseNotify, handshakeTimeout, executor);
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
