package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.net.ListenerStatistics.Failure;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** {@code writeFile} on a thread that is interrupted, and of files whose size is not true. */
class FilesTest extends NetTest {
    private static final byte[] CONTENT = noise(300_000);

    private final Probe writer = probe();

    private FileChannel openContent() throws IOException {
        return FileChannel.open(Files.write(folder.resolve("content"), CONTENT));
    }

    @Test
    void aFlagThatIsSetAlreadyDoesNoHarmAndStaysSet() throws Exception {
        EventBase base = started();
        var stillSet = new CompletableFuture<Boolean>();
        writer.whenWritable(connection -> {
                    stillSet.complete(Thread.currentThread().isInterrupted());
                    connection.close();
                })
                .whenOpen(connection -> {
                    connection.writeFile(openContent(), 0, 100_000);
                    Thread.currentThread().interrupt();
                });

        Socket socket = dial(listen(base, roomy(), writer));

        assertArrayEquals(
                Arrays.copyOf(CONTENT, 100_000), socket.getInputStream().readAllBytes());
        assertTrue(stillSet.get());
    }

    @Test
    void anInterruptInTheMiddleResetsAndIsNamed() throws Exception {
        FileChannel real = openContent();
        var interrupting = new FailingFile(0) {
            @Override
            public int read(ByteBuffer destination, long position) throws IOException {
                return (int) interruptedAfterStart(position, () -> (long) real.read(destination, position));
            }

            @Override
            public long transferTo(long position, long count, WritableByteChannel target) throws IOException {
                return interruptedAfterStart(position, () -> real.transferTo(position, 1000, target));
            }

            private long interruptedAfterStart(long position, Step step) throws IOException {
                if (position > 0) {
                    Thread.currentThread().interrupt();
                }
                try {
                    return step.run();
                } finally {
                    if (!real.isOpen()) {
                        close();
                    }
                }
            }
        };
        Listener listener = listen(started(), server(), writer);
        Socket socket = dial(listener);

        writer.opened.get().writeFile(interrupting, 0, CONTENT.length);

        assertReset(socket);
        assertCause(writer, IOException.class, "interrupt");
        assertEquals(0, listener.statistics().failures(Failure.RESET));
    }

    private interface Step {
        long run() throws IOException;
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFileWhoseSizeReadsAsZeroGivesItsBytes() throws Exception {
        Path version = Path.of("/proc/version");
        byte[] content = Files.readAllBytes(version);
        Socket socket = dial(listen(started(), server(), writer.whenOpen(connection -> {
            connection.writeFile(FileChannel.open(version), 0, content.length);
            connection.close();
        })));

        assertArrayEquals(content, socket.getInputStream().readAllBytes());
    }

    /** JDK 17 transfers nothing past a file's size, whereas later ones ask the system. */
    @Test
    void soDoesOneThatTransfersNothing() throws Exception {
        var file = new FailingFile(Long.MAX_VALUE) {
            @Override
            public long transferTo(long position, long count, WritableByteChannel target) {
                return 0;
            }
        };
        Socket socket = dial(listen(started(), server(), writer.whenOpen(connection -> {
            connection.writeFile(file, 0, 50_000);
            connection.close();
        })));

        assertArrayEquals(new byte[50_000], socket.getInputStream().readAllBytes());
    }
}
