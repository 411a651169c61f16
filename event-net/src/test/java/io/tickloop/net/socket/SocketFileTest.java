package io.tickloop.net.socket;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A file is deleted only where it is certain to be stale, or ours. */
class SocketFileTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnabledOnOs(OS.LINUX)
    @CsvSource({"Linux, false", "Mac OS X, true", "FreeBSD, true"})
    void aRefusalProvesItStaleOnlyOnLinux(String system, boolean stays) throws IOException {
        var address = UnixDomainSocketAddress.of(folder.resolve("s"));
        ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address).close();

        SocketFile.deleteIfStale(address, system);

        assertEquals(stays, Files.exists(address.getPath()));
    }

    /** Files in an archive have no key, as on Windows. */
    @Test
    void oneWithoutAnIdentityMayBeASuccessorsAndStays() throws IOException {
        try (FileSystem archive = FileSystems.newFileSystem(folder.resolve("a.zip"), Map.of("create", "true"))) {
            Path path = Files.createFile(archive.getPath("s"));
            var ours = new SocketFile(path);
            Files.delete(path);
            Files.createFile(path);

            ours.delete();

            assertTrue(Files.exists(path));
        }
    }
}
