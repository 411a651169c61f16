package io.tickloop.net;

import static io.tickloop.net.Settings.checkRange;
import static io.tickloop.net.Settings.checkTimeout;
import static java.util.Objects.requireNonNull;

import io.tickloop.net.time.Deadline;
import io.tickloop.net.transport.Engines;
import io.tickloop.net.transport.HandshakeQueue;
import java.io.IOException;
import java.net.InetAddress;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/**
 * Settings for connections and listeners. It is immutable: each method returns a changed copy, and throws {@link
 * IllegalArgumentException} for a value out of range. A connection that passes a timeout closes with a {@link
 * java.net.SocketTimeoutException}, and one that passes a limit with an {@link IOException}. Both name the option.
 */
public final class ConnectionOptions {
    /** A timeout that never comes. */
    public static final Duration NO_TIMEOUT = Deadline.NEVER;

    private static final ConnectionOptions DEFAULTS = new ConnectionOptions(new Settings());

    final Settings settings;

    /** Finds the addresses of a name. It runs on the {@linkplain #executor executor}, and may block. */
    @FunctionalInterface
    public interface Resolver {
        /**
         * Looks up a name.
         *
         * @param host the name
         * @return its addresses, best first
         * @throws IOException if the lookup fails
         */
        List<InetAddress> resolve(String host) throws IOException;
    }

    private ConnectionOptions(Settings settings) {
        this.settings = settings;
    }

    /** {@return the default settings} */
    public static ConnectionOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Limits the time to connect, name lookup included.
     *
     * @param timeout a positive time or {@link #NO_TIMEOUT}; the default is 30 s
     * @return the changed copy
     */
    public ConnectionOptions connectTimeout(Duration timeout) {
        return with(copy -> copy.connectTimeout = checkTimeout("connectTimeout", timeout));
    }

    /**
     * Limits the time in which no byte is received. It stands still while reading is paused, held back or throttled,
     * and while a stage of {@link Connection#writeLater} is open. While a connection is piped both ways, bytes that it
     * sends restart it too. It does not act while the peer is working through output that has waited for over a second,
     * which only Linux can see once that output is in the kernel.
     *
     * @param timeout a positive time or {@link #NO_TIMEOUT}; by default there is none
     * @return the changed copy
     */
    public ConnectionOptions readTimeout(Duration timeout) {
        return with(copy -> copy.readTimeout = checkTimeout("readTimeout", timeout));
    }

    /**
     * Limits the time in which output waits and the peer takes none of it. That includes the wait of {@link
     * Connection#close} for the kernel to deliver. It stands still while writing is throttled. On Linux, a peer that no
     * longer answers the kernel fails within twice this time, however little was sent to it.
     *
     * @param timeout a positive time or {@link #NO_TIMEOUT}; the default is 60 s
     * @return the changed copy
     */
    public ConnectionOptions writeTimeout(Duration timeout) {
        return with(copy -> copy.writeTimeout = checkTimeout("writeTimeout", timeout));
    }

    /**
     * Limits the wait for the peer's end, once {@link Connection#close} has delivered everything. Then the connection
     * closes cleanly, with no cause. Where the kernel does not show delivery, the wait is as long as the kernel's bytes
     * could take at 4 kB/s, from this time up to {@link #writeTimeout}. It also limits how long a pause can put off the
     * report of the peer's failure.
     *
     * @param timeout a positive time or {@link #NO_TIMEOUT}; the default is 5 s
     * @return the changed copy
     */
    public ConnectionOptions closeTimeout(Duration timeout) {
        return with(copy -> copy.closeTimeout = checkTimeout("closeTimeout", timeout));
    }

    /**
     * Limits the time in which one direction of a {@linkplain Connection#pipeTo pipe} has ended and the other carries
     * no byte. It stands still while reading is paused, held back or throttled, and applies to a pipe's ends only.
     *
     * @param timeout a positive time or {@link #NO_TIMEOUT}; the default is 10 minutes
     * @return the changed copy
     */
    public ConnectionOptions halfClosedTimeout(Duration timeout) {
        return with(copy -> copy.halfClosedTimeout = checkTimeout("halfClosedTimeout", timeout));
    }

    /**
     * Sets the budget that limits the buffers of these connections together with all others that have it.
     *
     * @param budget by default one for the whole process, of a quarter of the maximum heap
     * @return the changed copy
     */
    public ConnectionOptions bufferBudget(BufferBudget budget) {
        return with(copy -> copy.bufferBudget = requireNonNull(budget, "budget"));
    }

    /**
     * Limits the input that {@code onData} may leave unread, and so the size of a message that it waits for.
     *
     * @param bytes from 1 to 2<sup>30</sup>; the default is 1 MiB
     * @return the changed copy
     */
    public ConnectionOptions maxUnreadInput(int bytes) {
        checkRange("maxUnreadInput", bytes, 1, 1 << 30);
        return with(copy -> copy.maxUnreadInput = bytes);
    }

    /**
     * Limits queued output. The largest queued write does not count, so one message may have any size, and nor do
     * files.
     *
     * @param bytes at least 1; the default is 16 MiB
     * @return the changed copy
     */
    public ConnectionOptions maxQueuedOutput(long bytes) {
        checkRange("maxQueuedOutput", bytes, 1, Long.MAX_VALUE);
        return with(copy -> copy.maxQueuedOutput = bytes);
    }

    /**
     * Sets the amounts of queued output at which {@link Connection#isWritable} changes. A smaller {@link
     * #maxQueuedOutput} lowers them, and so does a {@link BufferBudget} that is half full.
     *
     * @param low where it turns true again, from 0 to below the high mark; the default is 32 KiB
     * @param high where it turns false; the default is 64 KiB
     * @return the changed copy
     */
    public ConnectionOptions writeMarks(int low, int high) {
        checkRange("The high mark", high, 1, Integer.MAX_VALUE);
        checkRange("The low mark", low, 0, high - 1);
        return with(copy -> {
            copy.lowMark = low;
            copy.highMark = high;
        });
    }

    /**
     * Sets whether an accepted connection stops reading while it is not writable, so that a client cannot pile up
     * replies. An outgoing connection never does, since two that did could deadlock.
     *
     * @param enabled the default is true
     * @return the changed copy
     */
    public ConnectionOptions holdBack(boolean enabled) {
        return with(copy -> copy.holdBack = enabled);
    }

    /**
     * Limits the speed of reading.
     *
     * @param limit by default there is none
     * @return the changed copy
     */
    public ConnectionOptions readRate(RateLimit limit) {
        return with(copy -> copy.readRate = requireNonNull(limit, "limit"));
    }

    /**
     * Limits the speed of writing.
     *
     * @param limit by default there is none
     * @return the changed copy
     */
    public ConnectionOptions writeRate(RateLimit limit) {
        return with(copy -> copy.writeRate = requireNonNull(limit, "limit"));
    }

    /**
     * Limits a listener's open connections. At the limit it stops accepting, and further clients wait in the backlog.
     *
     * @param count at least 1. By default it stops while all connections of the process fill half of the heap, at 2 KiB
     *     each and 10 KiB with TLS, and tells the error handler.
     * @return the changed copy
     */
    public ConnectionOptions maxConnections(int count) {
        checkRange("maxConnections", count, 1, Integer.MAX_VALUE);
        return with(copy -> copy.maxConnections = count);
    }

    /**
     * Sets how many connections the kernel holds until a listener accepts them. The kernel may lower it.
     *
     * @param count at least 1; the default is 4,096
     * @return the changed copy
     */
    public ConnectionOptions backlog(int count) {
        checkRange("backlog", count, 1, Integer.MAX_VALUE);
        return with(copy -> copy.backlog = count);
    }

    /**
     * Sets an option on each socket before it connects, and on a listening socket that has it before it binds. By
     * default {@code TCP_NODELAY} and {@code SO_KEEPALIVE} are on. Where the JDK has the options for it, keep-alive
     * begins after 60 s of silence, and gives up after six probes that are 10 s apart.
     *
     * @param <T> the type of the value
     * @param option any but {@code SO_LINGER}, which could block the loop
     * @param value its value
     * @return the changed copy
     */
    public <T> ConnectionOptions socketOption(SocketOption<T> option, T value) {
        if (requireNonNull(option, "option").equals(StandardSocketOptions.SO_LINGER)) {
            throw new IllegalArgumentException("SO_LINGER could block the loop: use closeTimeout() or abort()");
        }
        Map<SocketOption<?>, Object> all = new LinkedHashMap<>(settings.socketOptions);
        all.put(option, requireNonNull(value, "value"));
        return with(copy -> copy.socketOptions = all);
    }

    /**
     * Replaces the lookup of names.
     *
     * @param resolver by default {@link InetAddress#getAllByName}
     * @return the changed copy
     */
    public ConnectionOptions resolver(Resolver resolver) {
        return with(copy -> copy.resolver = requireNonNull(resolver, "resolver"));
    }

    /**
     * Sets where name lookups and the tasks of TLS handshakes run. Under virtual time, use {@code Runnable::run}.
     *
     * @param executor by default, lookups have up to 32 threads, and handshakes one for each processor and up to 32
     *     more in place of those that block; all are daemons, and end when idle
     * @return the changed copy
     */
    public ConnectionOptions executor(Executor executor) {
        return with(copy -> {
            copy.executor = requireNonNull(executor, "executor");
            copy.handshakes = new HandshakeQueue(executor);
        });
    }

    /**
     * Turns TLS on. An accepted connection is the server, and an outgoing one the client. A client checks that the
     * certificate is for the host that it was asked to connect to, and sends that name (SNI).
     *
     * @param context the keys, and whom to trust
     * @return the changed copy
     * @throws IllegalStateException if the context is not initialised
     */
    public ConnectionOptions tls(SSLContext context) {
        return withTls(copy -> copy.tlsContext = requireNonNull(context, "context"));
    }

    /**
     * Changes the parameters of TLS, such as the protocols, ALPN and client authentication. Changes add up, in the
     * order of the calls. They have no effect without {@link #tls}.
     *
     * @param change is given each connection's parameters on its loop, with the context's defaults and a client's name
     *     check and SNI filled in; it is also tried when options are made, so that a bad value fails there
     * @return the changed copy
     */
    public ConnectionOptions tlsParameters(Consumer<? super SSLParameters> change) {
        requireNonNull(change, "change");
        return withTls(copy -> copy.tlsParameters = copy.tlsParameters.andThen(change));
    }

    /**
     * Sets the name that a TLS client expects in the certificate and sends to the server. A Unix socket needs one.
     *
     * @param name a host name or an IP address; by default the host that is connected to
     * @return the changed copy
     */
    public ConnectionOptions tlsPeerName(String name) {
        if (requireNonNull(name, "name").isBlank()) {
            throw new IllegalArgumentException("tlsPeerName is blank: give a host name or an IP address");
        }
        return with(copy -> copy.tlsPeerName = name);
    }

    /**
     * Limits the whole time of a TLS handshake.
     *
     * @param timeout a positive time or {@link #NO_TIMEOUT}; the default is 10 s
     * @return the changed copy
     */
    public ConnectionOptions handshakeTimeout(Duration timeout) {
        return with(copy -> copy.handshakeTimeout = checkTimeout("handshakeTimeout", timeout));
    }

    /**
     * Sets whether a TLS peer must end its stream with close_notify. Without that message, anybody on the way could
     * have cut the stream, so the connection gives its data and then closes with a cause, in place of {@code onEnd}.
     *
     * @param required the default is true; false is safe only if the protocol marks the end of each message
     * @return the changed copy
     */
    public ConnectionOptions requireCloseNotify(boolean required) {
        return with(copy -> copy.requireCloseNotify = required);
    }

    /** Makes an engine on trial, so that a bad setting fails here, and not for each connection. */
    private ConnectionOptions withTls(Consumer<Settings> change) {
        ConnectionOptions changed = with(change);
        if (changed.settings.tlsContext != null) {
            Engines.tryOut(changed.settings.forTls());
        }
        return changed;
    }

    private ConnectionOptions with(Consumer<Settings> change) {
        Settings copy = settings.clone();
        change.accept(copy);
        return new ConnectionOptions(copy);
    }
}
