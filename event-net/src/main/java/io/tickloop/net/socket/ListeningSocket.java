package io.tickloop.net.socket;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A bound, non-blocking socket that accepts clients. It is thread-safe. */
public final class ListeningSocket {
    private final ServerSocketChannel channel;
    private final SocketAddress address;

    /** The file to delete with it, if we made one. */
    private final @Nullable SocketFile file;

    /** Whether its clients inherit its keep-alive times. It is null until the first has come. */
    private volatile @Nullable Boolean passesOnTimes;

    private ListeningSocket(ServerSocketChannel channel, SocketAddress address, @Nullable SocketFile file) {
        this.channel = channel;
        this.address = address;
        this.file = file;
    }

    public static ListeningSocket bind(SocketAddress address, Map<SocketOption<?>, Object> options, int backlog)
            throws IOException {
        Sockets.checkKind(address);
        if (address instanceof InetSocketAddress inet && inet.isUnresolved()) {
            throw new UnknownHostException("Cannot listen on " + inet.getHostString() + ": the name is not resolved");
        }
        ServerSocketChannel channel = Sockets.bind(address, options, backlog);
        try {
            SocketFile file = address instanceof UnixDomainSocketAddress unix ? new SocketFile(unix.getPath()) : null;
            return new ListeningSocket(channel, channel.getLocalAddress(), file);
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
        var socket = new ListeningSocket(channel, address, null);
        socket.passesOnTimes = false; // Clients may have come before it had them.
        return socket;
    }

    public ServerSocketChannel channel() {
        return channel;
    }

    public SocketAddress address() {
        return address;
    }

    /**
     * Linux passes the times on, which saves three system calls for each client. gVisor does not, so the first is
     * checked.
     */
    public boolean passesOnKeepAliveTimes(SocketChannel client) {
        Boolean known = passesOnTimes;
        if (known == null) {
            try {
                known = Sockets.haveSameKeepAliveTimes(channel, client);
            } catch (IOException closed) {
                return false;
            }
            passesOnTimes = known;
        }
        return known;
    }

    /** Is for once, before the channel closes. */
    public void deleteFile() {
        if (file != null) {
            file.delete();
        }
    }
}
