package io.tickloop.net.socket;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channel;
import java.nio.channels.NetworkChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Map;

/** Opens, sets up and closes the JDK's channels. */
public final class Sockets {

    /** A peer that has vanished is found after 60 + 6 × 10 seconds. */
    private static final Map<String, Integer> KEEP_ALIVE_TIMES =
            Map.of("TCP_KEEPIDLE", 60, "TCP_KEEPCOUNT", 6, "TCP_KEEPINTERVAL", 10);

    private Sockets() {}

    public static void checkKind(SocketAddress address) {
        requireNonNull(address, "address");
        if (!(address instanceof InetSocketAddress || address instanceof UnixDomainSocketAddress)) {
            throw new IllegalArgumentException("Need an InetSocketAddress or a UnixDomainSocketAddress, not a "
                    + address.getClass().getName());
        }
    }

    static SocketChannel openFor(SocketAddress address) throws IOException {
        return address instanceof UnixDomainSocketAddress
                ? SocketChannel.open(StandardProtocolFamily.UNIX)
                : SocketChannel.open();
    }

    /** Sets the defaults, and then the user's options. */
    public static void configure(SocketChannel channel, Map<SocketOption<?>, Object> options, boolean hasKeepAliveTimes)
            throws IOException {
        channel.configureBlocking(false);
        if (channel.supportedOptions().contains(StandardSocketOptions.TCP_NODELAY)) {
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            if (!hasKeepAliveTimes) {
                setKeepAliveTimes(channel);
            }
            channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
        }
        for (var entry : options.entrySet()) {
            set(channel, entry.getKey(), entry.getValue());
        }
    }

    /** The options are found by name, so that this module does not need {@code jdk.net}. */
    private static void setKeepAliveTimes(NetworkChannel channel) throws IOException {
        for (SocketOption<?> option : channel.supportedOptions()) {
            Integer value = KEEP_ALIVE_TIMES.get(option.name());
            if (value != null) {
                set(channel, option, value);
            }
        }
    }

    static boolean haveSameKeepAliveTimes(NetworkChannel listener, NetworkChannel client) throws IOException {
        for (SocketOption<?> option : client.supportedOptions()) {
            if (KEEP_ALIVE_TIMES.containsKey(option.name())
                    && !(listener.supportedOptions().contains(option)
                            && listener.getOption(option).equals(client.getOption(option)))) {
                return false;
            }
        }
        return true;
    }

    /** Sets the options that a listening socket has, and makes it non-blocking. */
    static void configure(ServerSocketChannel server, SocketAddress address, Map<SocketOption<?>, Object> options)
            throws IOException {
        // An option that is wrong for this kind of socket fails here, and not for each client.
        try (SocketChannel trial = openFor(address)) {
            configure(trial, options, false);
        }
        server.configureBlocking(false);
        setKeepAliveTimes(server);
        for (var entry : options.entrySet()) {
            if (server.supportedOptions().contains(entry.getKey())) {
                set(server, entry.getKey(), entry.getValue());
            }
        }
    }

    static ServerSocketChannel bind(SocketAddress address, Map<SocketOption<?>, Object> options, int backlog)
            throws IOException {
        ServerSocketChannel server = address instanceof UnixDomainSocketAddress
                ? ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                : ServerSocketChannel.open();
        try {
            configure(server, address, options);
            if (address instanceof UnixDomainSocketAddress unix) {
                SocketFile.deleteIfStale(unix, System.getProperty("os.name", ""));
            }
            return server.bind(address, backlog);
        } catch (IOException failure) {
            close(server);
            String message = "Cannot listen on " + address + ": " + failure.getMessage();
            var named = failure instanceof BindException ? new BindException(message) : new IOException(message);
            named.initCause(failure);
            throw named;
        } catch (RuntimeException | Error failure) {
            close(server);
            throw failure;
        }
    }

    private static <T> void set(NetworkChannel channel, SocketOption<T> option, Object value) throws IOException {
        channel.setOption(option, option.type().cast(value));
    }

    /** Closes so that a TCP peer gets a reset. Unix sockets have none. */
    public static void reset(SocketChannel channel) {
        try {
            channel.setOption(StandardSocketOptions.SO_LINGER, 0);
        } catch (IOException | UnsupportedOperationException ignored) {
            // The socket is closed or broken already.
        } finally {
            close(channel);
        }
    }

    public static void close(Channel channel) {
        try {
            channel.close();
        } catch (IOException ignored) {
            // The descriptor is freed all the same.
        }
    }
}
