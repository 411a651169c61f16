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
            // A path that leaves the folder and comes back would tell a client which names there are outside.
            if (path == null || !path.startsWith("/") || path.contains("//") || path.contains("/../")) {
                return null;
            }
            // The real path has no symbolic link that could lead outside.
            Path named = root.resolve(path.substring(1));
            Path file = (Files.isDirectory(named) ? named.resolve("index.html") : named).toRealPath();
            return file.startsWith(root) && Files.isRegularFile(file) && Files.isReadable(file) ? file : null;
        } catch (URISyntaxException | InvalidPathException | IOException notThere) {
            return null;
        }
    }
}
