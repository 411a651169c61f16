package io.tickloop.net;

import static java.net.StandardSocketOptions.SO_SNDBUF;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.tickloop.EventBase;
import io.tickloop.net.ListenerStatistics.Failure;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code writeShared}, {@code writeFile} and {@code writeLater}. */
class KindsOfWriteTest extends NetTest {
    private final Probe reader = probe();
    private final Probe writer = probe().withDefaultEnd();

    private FileChannel file(byte[] content) throws IOException {
        return closeLater(FileChannel.open(Files.write(Files.createTempFile(folder, "", ""), content)));
    }

    @Test
    void theyKeepTheirOrderAndCloseWaitsForThem() throws Exception {
        EventBase base = virtual();
        var first = new CompletableFuture<byte[]>();
        var second = new CompletableFuture<byte[]>();
        ByteBuffer shared = ByteBuffer.wrap(bytes("-shared-"), 1, 6).asReadOnlyBuffer();
        FileChannel file = file(bytes("--file--"));
        byte[] reused = bytes("2nd ");
        pair(base, reader, writer.whenOpen(connection -> {
            connection.write(bytes("copy "));
            assertTrue(connection.writeLater(first));
            assertTrue(connection.writeShared(shared));
            assertTrue(connection.writeLater(CompletableFuture.completedFuture(bytes(" done "))));
            assertTrue(connection.writeLater(CompletableFuture.completedFuture(new byte[0])));
            assertTrue(connection.writeLater(second));
            assertTrue(connection.writeFile(file, 2, 4));
            connection.write(bytes(" end"));
            connection.close();
        }));
        base.schedule(seconds(100), () -> {
            second.complete(reused);
            Arrays.fill(reused, (byte) 0);
        });
        base.schedule(seconds(200), () -> first.complete(bytes("1st ")));

        runFor(base, seconds(150));
        assertEquals("copy ", reader.text());
        base.run();

        assertEquals("copy 1st shared done 2nd file end", reader.text());
        assertNull(writer.closed.get());
        assertEquals(6, shared.remaining());
        assertFalse(file.isOpen());
    }

    @Test
    void aLargeFileCountsTowardsTheMarksButNotTheLimits() throws Exception {
        EventBase base = virtual();
        ConnectionOptions tight = client().maxQueuedOutput(1000).bufferBudget(BufferBudget.of(300_000));
        Connection connection = pair(base, server(), reader, tight, writer);
        byte[] content = noise(bulk(4 * MIB));

        for (int i = 0; i < 2; i++) {
            assertTrue(connection.writeFile(file(content), i * content.length / 2, content.length / 2));
        }
        assertEquals(content.length, connection.bytesQueued());
        assertFalse(connection.isWritable());
        runFor(base, seconds(1));

        assertArrayEquals(content, reader.received.toByteArray());
        assertEquals(List.of("open", "writable"), writer.calls);
        assertEquals(content.length, connection.bytesSent());
    }

    @Test
    void aFileGoesOverTcpAtItsRate() throws Exception {
        FileChannel file = file(noise(3 * MIB));
        ConnectionOptions options = server().writeRate(RateLimit.perConnection(200 * MIB, 100_000));
        Socket socket = dial(listen(started(), options, writer.whenOpen(connection -> {
            connection.writeFile(file, 0, 3 * MIB);
            connection.close();
        })));

        assertArrayEquals(noise(3 * MIB), socket.getInputStream().readAllBytes());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1000})
    void aFileThatIsTooShortFailsTheConnection(int length) throws Exception {
        FileChannel file = file(noise(length));
        Socket socket = dial(listen(started(), server(), writer));
        writer.opened.get().writeFile(file, 0, length + 7);
        writer.opened.get().close();

        assertReset(socket);
        assertCause(writer, EOFException.class, "7 bytes");
        assertFalse(file.isOpen());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1000})
    void aDamagedFileIsBlamedAndNotThePeer(int damageAt) throws Exception {
        Listener listener = listen(started(), server(), writer);
        Socket socket = dial(listener);
        writer.opened.get().writeFile(new FailingFile(damageAt), 0, 2000);

        assertReset(socket);
        assertCause(writer, IOException.class, "Cannot read the file", "Input/output error");
        assertEquals(0, listener.statistics().failures(Failure.RESET));
    }

    @ParameterizedTest
    @ValueSource(strings = {"abort", "peer", "base", "dropped", "empty", "unconnected"})
    void theFileIsClosedHoweverThingsEnd(String how) throws Exception {
        EventBase base = virtual();
        Connection connection = how.equals("unconnected")
                ? Connection.connect(base, unixAddress(), client(), writer)
                : pair(base, reader.whenOpen(Connection::pauseReading), writer);
        if (how.equals("dropped")) {
            connection.shutdownOutput();
        }
        FileChannel file = file(new byte[MIB]);
        assertEquals(!how.equals("dropped"), connection.writeFile(file, 0, how.equals("empty") ? 0 : MIB));
        runFor(base, seconds(1));

        switch (how) {
            case "abort" -> connection.abort();
            case "peer" -> reader.opened.get().abort();
            default -> {}
        }
        runFor(base, seconds(1));
        if (how.equals("base")) {
            base.close();
        }

        assertFalse(file.isOpen());
    }

    @Test
    void aBadRangeIsRefusedByName() throws Exception {
        Connection connection = pair(virtual(), reader, writer);
        FileChannel file = file(new byte[1]);

        assertTrue(assertThrows(IllegalArgumentException.class, () -> connection.writeFile(file, -1, 1))
                .getMessage()
                .contains("position"));
        assertThrows(IllegalArgumentException.class, () -> connection.writeFile(file, 1, Long.MAX_VALUE));
        assertTrue(file.isOpen() && connection.isWritable());
    }

    @Test
    void theDefaultEndWaitsForAStageWhichStopsTheReadTimeout() throws Exception {
        EventBase base = virtual();
        writer.whenData(connection -> {
            writer.collect(connection);
            connection.writeLater(base.delay(seconds(100)).thenApply(done -> bytes("reply")));
        });
        Connection connection = pair(base, server().readTimeout(seconds(1)), writer, client(), reader);
        connection.write(bytes("?"));
        base.schedule(seconds(50), connection::shutdownOutput);

        base.run();

        assertEquals("reply", reader.text());
        assertNull(writer.closed.get());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFailedStageFailsTheConnection(boolean beforehand) throws Exception {
        var thrown = new IllegalStateException("no database");
        var query = new CompletableFuture<String>();
        Socket socket = dial(listen(started(), server(), writer));
        Connection connection = writer.opened.get();
        if (beforehand) {
            query.completeExceptionally(thrown);
        }

        connection.writeLater(query.thenApply(NetTest::bytes));
        connection.write(bytes("next"));
        connection.close();
        query.completeExceptionally(thrown);

        assertSame(thrown, writer.closed.get());
        Reading got = Reading.toTheEnd(socket.getInputStream());
        assertEquals(0, got.bytes().length);
        assertNotNull(got.failure());
        errors.remove(thrown);
    }

    @Test
    void aStageThatGivesNullFailsTheConnection() throws Exception {
        EventBase base = virtual();
        pair(base, reader, writer).writeLater(CompletableFuture.completedFuture(null));

        runFor(base, seconds(1));

        assertCause(writer, NullPointerException.class, "writeLater");
    }

    @Test
    void manyOpenStagesMakeAConnectionUnwritable() throws Exception {
        EventBase base = virtual();
        Connection connection = pair(base, reader, writer);
        List<CompletableFuture<byte[]>> stages = new ArrayList<>();
        while (connection.isWritable()) {
            stages.add(new CompletableFuture<>());
            connection.writeLater(stages.get(stages.size() - 1));
        }
        assertEquals(1024, stages.size());
        runFor(base, seconds(1));
        assertEquals(List.of("open"), writer.calls);

        for (int i = stages.size() - 1; i >= 0; i--) {
            stages.get(i).complete(new byte[] {noise(1024)[i]});
        }
        runFor(base, seconds(1));

        assertEquals(List.of("open", "writable"), writer.calls);
        assertArrayEquals(noise(1024), reader.received.toByteArray());
    }

    /** More than the loop's own buffer holds, so most connections send from the shared one, and some only a part. */
    @ParameterizedTest
    @ValueSource(ints = {2_000, MIB})
    void aBroadcastKeepsItsPlaceAmongOtherWrites(int sendBuffer) throws Exception {
        EventBase base = virtual();
        byte[] message = noise(50_000);
        ByteBuffer shared = ByteBuffer.wrap(message, 7, 49_000);
        List<Probe> readers = Stream.generate(this::probe).limit(8).toList();
        List<Connection> writers = new ArrayList<>();
        for (Probe each : readers) {
            writers.add(pair(base, server(), each, client().socketOption(SO_SNDBUF, sendBuffer), probe()));
        }
        base.schedule(seconds(1), () -> {
            writers.forEach(connection -> connection.writeShared(shared));
            writers.forEach(connection -> connection.write(message, 49_007, 993));
            writers.forEach(Connection::close);
        });

        base.run();

        for (Probe each : readers) {
            assertArrayEquals(Arrays.copyOfRange(message, 7, 50_000), each.received.toByteArray());
            assertNull(each.closed.get());
        }
        assertEquals(49_000, shared.remaining());
    }

    @Test
    void completedStagesAndSharedBuffersCountTowardsTheLimit() throws Exception {
        EventBase base = virtual();
        Connection connection = pair(base, server(), deaf(), client().maxQueuedOutput(MIB), writer);
        var stage = new CompletableFuture<byte[]>();
        connection.writeLater(stage);
        assertTrue(connection.writeShared(ByteBuffer.allocate(MIB)));
        assertTrue(connection.writeShared(ByteBuffer.allocate(MIB)));

        stage.complete(new byte[1]);
        runFor(base, seconds(1));

        assertCause(writer, IOException.class, "maxQueuedOutput", "isWritable()");
    }

    @Test
    void aStageFromBeforeStartTlsGoesOutPlain() throws Exception {
        assumeFalse(isPlain(), "the upgrade needs TLS");
        var consent = new CompletableFuture<byte[]>();
        Socket plain = dialPlain(listen(started(), ConnectionOptions.defaults(), writer.whenOpen(connection -> {
            connection.writeLater(consent);
            connection.startTls(server());
            connection.writeFile(file(bytes("secret")), 0, 6);
        })));
        writer.opened.get();

        consent.complete(bytes("go"));

        assertArrayEquals(bytes("go"), plain.getInputStream().readNBytes(2));
        assertArrayEquals(bytes("secret"), secure(plain).getInputStream().readNBytes(6));
    }
}
