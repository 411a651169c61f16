package io.tickloop.net.socket;

import java.io.IOException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;

/**
 * Recognises the error with which a Unix socket turns a client away while its backlog is full. The JDK has no exception
 * of its own for that, and the message depends on the locale. So it is learnt once, from a socket of our own.
 */
final class FullBacklog {
    private static final String IN_ENGLISH = "Resource temporarily unavailable";
    private static final int MOST_TRIES = 8;
    private static final String MESSAGE = provoke();

    private FullBacklog() {}

    static boolean isCauseOf(SocketException error) {
        return MESSAGE.equals(error.getMessage());
    }

    private static String provoke() {
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            var address = (UnixDomainSocketAddress) server.bind(null, 1).getLocalAddress();
            try {
                return overfill(address);
            } finally {
                Files.delete(address.getPath());
            }
        } catch (IOException noTemporaryFile) {
            return IN_ENGLISH;
        }
    }

    private static String overfill(SocketAddress address) throws IOException {
        for (int i = 0; i < MOST_TRIES; i++) {
            try (SocketChannel client = Sockets.openFor(address)) {
                client.configureBlocking(false);
                try {
                    client.connect(address);
                } catch (SocketException full) {
                    return String.valueOf(full.getMessage());
                }
            }
        }
        return IN_ENGLISH;
    }
}
