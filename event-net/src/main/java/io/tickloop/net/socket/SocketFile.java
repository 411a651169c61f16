package io.tickloop.net.socket;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.net.ConnectException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/** The file of a Unix socket that we have bound. The system leaves such a file behind when its socket closes. */
public final class SocketFile {
    private static final int TYPE_BITS = 0170000;
    private static final int SOCKET_TYPE = 0140000;

    private final Path path;
    private final @Nullable Object identity;

    /** Is for right after the bind. */
    SocketFile(Path path) throws IOException {
        this.path = path;
        this.identity = identity(path);
    }

    /**
     * Deletes the file, unless a successor has put its own there. The socket must still be open, which keeps the system
     * from giving that one the same identity. Where files have no identity, as on Windows, it stays.
     */
    void delete() {
        try {
            if (identity != null && identity.equals(identity(path))) {
                Files.delete(path);
            }
        } catch (IOException ignored) {
            // It has gone already, or is left for the next bind to deal with.
        }
    }

    private static @Nullable Object identity(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS)
                .fileKey();
    }

    /**
     * Deletes the file if it is a socket that nobody listens on, as a process that was killed leaves it. Only on Linux
     * does a refusal prove that: macOS and BSD also refuse while a live server's backlog is full.
     */
    static void deleteIfStale(UnixDomainSocketAddress address, String system) throws IOException {
        if (!system.equals("Linux") || !isSocket(address.getPath())) {
            return;
        }
        var found = new SocketFile(address.getPath());
        try (SocketChannel trial = Sockets.openFor(address)) {
            trial.configureBlocking(false);
            trial.connect(address);
        } catch (ConnectException refused) {
            found.delete();
        } catch (IOException ignored) {
            // Its backlog is full, or it is not ours to use. The bind names the file that is in its way.
        }
    }

    private static boolean isSocket(Path path) {
        try {
            return Files.getAttribute(path, "unix:mode", NOFOLLOW_LINKS) instanceof Integer mode
                    && (mode & TYPE_BITS) == SOCKET_TYPE;
        } catch (IOException | UnsupportedOperationException unknown) {
            return false;
        }
    }
}
