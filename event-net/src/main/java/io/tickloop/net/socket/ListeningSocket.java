package io.tickloop.net.socket;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.ServerSocketChannel;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A bound, non-blocking socket that accepts clients.
 *
 * @param boundByUs whether it had its options before any client came, so that they inherit them
 * @param file the file to delete with it, if we made one
 */
public record ListeningSocket(
        ServerSocketChannel channel,
        SocketAddress address,
        boolean boundByUs,
        @Nullable SocketFile file) {

    public static ListeningSocket bind(SocketAddress address, Map<SocketOption<?>, Object> options, int backlog)
            throws IOException {
        Sockets.checkKind(address);
        if (address instanceof InetSocketAddress inet && inet.isUnresolved()) {
            throw new UnknownHostException("Cannot listen on " + inet.getHostString() + ": the name is not resolved");
        }
        ServerSocketChannel channel = Sockets.bind(address, options, backlog);
        try {
            SocketFile file = address instanceof UnixDomainSocketAddress unix ? new SocketFile(unix.getPath()) : null;
            return new ListeningSocket(channel, channel.getLocalAddress(), true, file);
        } catch (IOException | RuntimeException | Error failure) {
            Sockets.close(channel);
            throw failure;
        }
    }

    public static ListeningSocket adopt(ServerSocketChannel channel, Map<SocketOption<?>, Object> options)
            throws IOException {
        SocketAddress address = channel.isOpen() ? channel.getLocalAddress() : null;
        if (address == null) {
            throw new IllegalArgumentException("The channel is closed, or is not bound: " + channel);
        }
        Sockets.configure(channel, address, options);
        return new ListeningSocket(channel, address, false, null);
    }

    /** Is for once, before the channel closes. */
    public void deleteFile() {
        if (file != null) {
            file.delete();
        }
    }
}
