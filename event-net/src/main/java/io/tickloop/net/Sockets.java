package io.tickloop.net;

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

/** Opens, sets up and closes the JDK's channels. */
final class Sockets {
    private Sockets() {}

    static void checkKind(SocketAddress address) {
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

    static void configure(SocketChannel channel, Settings settings) throws IOException {
        channel.configureBlocking(false);
        if (channel.supportedOptions().contains(StandardSocketOptions.TCP_NODELAY)) {
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        }
        for (var entry : settings.socketOptions.entrySet()) {
            set(channel, entry.getKey(), entry.getValue());
        }
    }

    static ServerSocketChannel bind(SocketAddress address, Settings settings) throws IOException {
        // An option that is wrong for this kind of socket fails here, and not for each client.
        try (SocketChannel trial = openFor(address)) {
            configure(trial, settings);
        }
        ServerSocketChannel server = address instanceof UnixDomainSocketAddress
                ? ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                : ServerSocketChannel.open();
        try {
            server.configureBlocking(false);
            for (var entry : settings.socketOptions.entrySet()) {
                if (server.supportedOptions().contains(entry.getKey())) {
                    set(server, entry.getKey(), entry.getValue());
                }
            }
            return server.bind(address, settings.backlog);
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
    static void reset(SocketChannel channel) {
        try {
            channel.setOption(StandardSocketOptions.SO_LINGER, 0);
        } catch (IOException | UnsupportedOperationException ignored) {
            // The socket is closed or broken already.
        } finally {
            close(channel);
        }
    }

    static void close(Channel channel) {
        try {
            channel.close();
        } catch (IOException ignored) {
            // The descriptor is freed all the same.
        }
    }
}
