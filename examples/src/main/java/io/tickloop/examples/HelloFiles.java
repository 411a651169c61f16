package io.tickloop.examples;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Finds the file that an HTTP request asks for in a folder, and never one outside it. */
final class HelloFiles {
    private final Path root;

    HelloFiles(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            throw new IOException("There is no folder " + folder.toAbsolutePath());
        }
        root = folder.toRealPath();
    }

    /** Returns null unless the target names a regular file that can be read, or a folder with an index.html. */
    @Nullable
    Path find(String target) {
        try {
            String path = new URI(target).getPath();
            if (path == null || !path.startsWith("/")) {
                return null;
            }
            // The first check keeps a client from probing for names outside. The second follows symbolic links.
            Path named = root.resolve(path.substring(1)).normalize();
            if (!named.startsWith(root) || path.contains("/../")) {
                return null;
            }
            Path file = (Files.isDirectory(named) ? named.resolve("index.html") : named).toRealPath();
            return file.startsWith(root) && Files.isRegularFile(file) && Files.isReadable(file) ? file : null;
        } catch (URISyntaxException | InvalidPathException | IOException notThere) {
            return null;
        }
    }
}
