package io.tickloop.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.tickloop.EventBase;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A crowd of honest clients that would pass the budget is slowed down, and none of them is closed. The budget has the
 * 32 kB for each client that a heap of 128 MB gives to 1,000.
 */
class CrowdTest extends NetTest {
    private final List<Probe> served = new ArrayList<>();

    private int crowd() {
        return isPlain() ? 200 : 60;
    }

    private ConnectionOptions withBudgetFor(int clients, ConnectionOptions options) {
        return options.bufferBudget(BufferBudget.of(clients * 32_000L));
    }

    private Listener serve(EventBase base, ConnectionOptions options, Consumer<Probe> setUp) throws IOException {
        return Listener.open(base, unixAddress(), options, () -> {
            Probe probe = probe();
            served.add(probe);
            setUp.accept(probe);
            return probe;
        });
    }

    private List<Connection> connect(EventBase base, Listener listener, ConnectionOptions options, int count) {
        return Stream.generate(() ->
                        Connection.connect(base, listener.address(), options, probe().whenData(CrowdTest::skipAll)))
                .limit(count)
                .toList();
    }

    private static void skipAll(Connection connection) {
        connection.input().skip(connection.input().available());
    }

    private void assertNoneClosed() {
        assertEquals(
                List.of(),
                served.stream()
                        .filter(probe -> probe.closed.isDone())
                        .map(probe -> probe.closed.join())
                        .limit(3)
                        .toList());
    }

    private static void writeWithoutEnd(Probe probe, int size) {
        byte[] piece = new byte[size];
        Probe.Action stream = connection -> {
            while (connection.isWritable()) {
                connection.write(piece);
            }
        };
        probe.whenOpen(stream).whenWritable(stream);
    }

    private void assertAllDownloadAtTheirRate(EventBase base, Listener listener) {
        List<Connection> clients =
                connect(base, listener, client().readRate(RateLimit.perConnection(50_000, 10_000)), crowd());

        runFor(base, seconds(6));

        assertNoneClosed();
        clients.forEach(client -> assertTrue(client.bytesReceived() >= 290_000, client.bytesReceived() + " bytes"));
    }

    @ParameterizedTest
    @ValueSource(ints = {8 << 10, 64 << 10})
    void slowDownloadsAllGetTheirRate(int writeSize) throws Exception {
        EventBase base = virtual();
        assertAllDownloadAtTheirRate(
                base, serve(base, withBudgetFor(crowd(), server()), probe -> writeWithoutEnd(probe, writeSize)));
    }

    @Test
    void soTheyDoThroughAProxy() throws Exception {
        EventBase base = virtual();
        Listener origin = serve(base, server(), probe -> writeWithoutEnd(probe, 64 << 10));
        BufferBudget budget = BufferBudget.of(crowd() * 32_000L);

        assertAllDownloadAtTheirRate(
                base,
                serve(
                        base,
                        server().bufferBudget(budget),
                        probe -> probe.whenOpen(front -> {
                            Connection back =
                                    Connection.connect(base, origin.address(), client().bufferBudget(budget), probe());
                            front.pipeTo(back);
                            back.pipeTo(front);
                        })));
    }

    @Test
    void oneThatNeverReadsStillTimesOutInTime() throws Exception {
        EventBase base = virtual();
        BufferBudget budget = BufferBudget.of(2 * MIB);
        Connection hoarder = pair(base, server(), probe(), client().bufferBudget(budget), probe());
        hoarder.writeLater(new CompletableFuture<>());
        hoarder.write(new byte[1_200_000]);
        Listener listener = serve(base, server().bufferBudget(budget), probe -> writeWithoutEnd(probe, 1000));
        Connection.connect(base, listener.address(), client(), deaf());

        runFor(base, seconds(76));

        assertTrue(served.get(0).closed.isDone(), "still open");
        assertCause(served.get(0), IOException.class, "writeTimeout");
    }

    @Test
    void longUploadsTakeTurnsAndNoneTimesOutWhileItWaits() throws Exception {
        EventBase base = virtual();
        int count = crowd() / 2;
        var complete = new AtomicInteger();
        ConnectionOptions options =
                server().bufferBudget(BufferBudget.of(count * 160_000L)).readTimeout(seconds(2));
        Listener listener = serve(
                base,
                options,
                probe -> probe.whenData(connection -> {
                    if (connection.input().available() == 500_000) {
                        skipAll(connection);
                        connection.readTimeout(ConnectionOptions.NO_TIMEOUT);
                        complete.incrementAndGet();
                    }
                }));
        ByteBuffer message = ByteBuffer.allocate(500_000);
        ConnectionOptions slow =
                client().writeRate(RateLimit.perConnection(100_000, 20_000)).writeTimeout(seconds(600));
        connect(base, listener, slow, count).forEach(client -> client.writeShared(message));

        runFor(base, seconds(3));
        assertTrue(listener.dump().contains("waiting for room in the budget"));
        runFor(base, seconds(120));

        assertNoneClosed();
        assertEquals(count, complete.get());
    }

    @ParameterizedTest
    @ValueSource(ints = {30_000, 50_000, 200_000})
    void soDoLongMessagesThatFollowEachOther(int size) throws Exception {
        EventBase base = virtual();
        var complete = new AtomicInteger();
        Listener listener = serve(
                base,
                withBudgetFor(crowd(), server()),
                probe -> probe.whenData(connection -> {
                    while (connection.input().available() >= size) {
                        connection.input().skip(size);
                        complete.incrementAndGet();
                    }
                }));
        ByteBuffer messages = ByteBuffer.allocate(3 * size);
        connect(base, listener, client(), crowd()).forEach(client -> client.writeShared(messages));

        runFor(base, seconds(10));

        assertNoneClosed();
        assertEquals(3 * crowd(), complete.get());
    }

    @ParameterizedTest
    @ValueSource(strings = {"stage", "stages", "output"})
    void oneThatWaitsForItsOwnReplyLetsOthersPass(String waitsFor) throws Exception {
        EventBase base = virtual();
        ConnectionOptions options =
                server().bufferBudget(BufferBudget.of(2 * MIB)).holdBack(false).writeTimeout(seconds(600));
        Listener listener = serve(base, options, probe -> probe.whenData(connection -> {}));
        Connection.connect(base, listener.address(), client(), deaf()).write(new byte[600_000]);
        runFor(base, seconds(1));
        Connection first = served.get(0).opened.get();
        switch (waitsFor) {
            case "stage" -> first.writeLater(new CompletableFuture<>());
            case "stages" ->
                base.newTimer((timer, ready) -> first.writeLater(
                                base.delay(Duration.ofMillis(500)).thenApply(done -> new byte[1])))
                        .persistent()
                        .add(seconds(1));
            default -> first.writeFile(new FailingFile(Long.MAX_VALUE), 0, 100 * MIB);
        }
        runFor(base, seconds(1));

        connect(base, listener, client(), 1).get(0).write(new byte[600_000]);
        runFor(base, seconds(3));

        assertNoneClosed();
        assertEquals(600_000, served.get(1).opened.get().bytesReceived());
    }

    @ParameterizedTest
    @CsvSource({"500, true", "1500, false"})
    void whileOthersWaitAnUploadOfUnderOneKibASecondIsClosed(int rate, boolean closed) throws Exception {
        EventBase base = virtual();
        Listener listener =
                serve(base, server().bufferBudget(BufferBudget.of(2 * MIB)), probe -> probe.whenData(connection -> {}));
        Connection first = connect(base, listener, client(), 1).get(0);
        first.write(new byte[600_000]);
        base.newTimer((timer, ready) -> first.write(new byte[rate]))
                .persistent()
                .add(seconds(1));
        runFor(base, seconds(20));
        assertNoneClosed();

        connect(base, listener, client(), 1).get(0).write(new byte[600_000]);
        runFor(base, seconds(20));

        assertEquals(closed, served.get(0).closed.isDone());
        assertFalse(served.get(1).closed.isDone());
        if (closed) {
            assertCause(served.get(0), IOException.class, "1024 bytes a second", "bufferBudget");
            assertEquals(600_000, served.get(1).opened.get().bytesReceived());
        }
    }

    @Test
    void shortRequestsAreAnsweredWhileLongOnesWait() throws Exception {
        EventBase base = virtual();
        Listener listener = serve(
                base,
                server().bufferBudget(BufferBudget.of(2 * MIB)),
                probe -> probe.whenData(connection -> {
                    while (connection.input().readLine(UTF_8) != null) {
                        connection.write(new byte[1]);
                    }
                }));
        connect(base, listener, client(), 4).forEach(client -> client.write(new byte[900_000]));
        runFor(base, Duration.ofMillis(100));
        assertTrue(listener.dump().contains("waiting for room in the budget"));

        Connection polite = connect(base, listener, client(), 1).get(0);
        polite.write(bytes(("x".repeat(3000) + "\n").repeat(50)));
        runFor(base, Duration.ofMillis(100));

        assertEquals(50, polite.bytesReceived());
    }

    @ParameterizedTest
    @CsvSource({"25, 16", "1, 500"})
    void pipelinedRequestsForLargeLaterRepliesAreAllAnswered(int clients, int requests) throws Exception {
        EventBase base = virtual();
        byte[] reply = new byte[64_000];
        ConnectionOptions options = server().bufferBudget(BufferBudget.of(clients == 1 ? 32 * MIB : 8 * MIB));
        Listener listener = serve(
                base,
                options,
                probe -> probe.whenData(connection -> {
                    while (connection.isWritable() && connection.input().readLine(UTF_8) != null) {
                        connection.writeLater(base.delay(Duration.ofMillis(5)).thenApply(done -> reply));
                    }
                }));
        connect(base, listener, client(), 1).get(0).write(bytes("get\n"));
        runFor(base, seconds(1));

        List<Connection> all = connect(base, listener, client(), clients);
        all.forEach(client -> client.write(bytes("get\n".repeat(requests))));
        runFor(base, seconds(10));

        assertNoneClosed();
        all.forEach(client -> assertEquals(64_000L * requests, client.bytesReceived()));
    }

    @Test
    void pipelinedRequestsForASmallFileKeepFewOpen() throws Exception {
        EventBase base = virtual();
        Path file = Files.write(folder.resolve("small"), new byte[100]);
        List<FileChannel> open = new ArrayList<>();
        var most = new AtomicInteger();
        Listener listener = serve(
                base,
                server(),
                probe -> probe.whenData(connection -> {
                    while (connection.isWritable() && connection.input().readLine(UTF_8) != null) {
                        open.removeIf(channel -> !channel.isOpen());
                        open.add(FileChannel.open(file));
                        most.accumulateAndGet(open.size(), Math::max);
                        connection.writeFile(open.get(open.size() - 1), 0, 100);
                    }
                }));

        List<Connection> clients = connect(base, listener, client(), 4);
        clients.forEach(client -> client.write(bytes("get\n".repeat(1000))));
        runFor(base, seconds(1));

        clients.forEach(client -> assertEquals(100_000, client.bytesReceived()));
        assertTrue(most.get() <= 4 * 8, most + " files were open");
    }

    @Test
    void underTwiceTheHandshakesThatItCanSignAServerStillCompletesMost() throws Exception {
        assumeFalse(isPlain(), "this is about handshakes");
        EventBase base = virtual();
        // The server has time for 20 tasks a second, and each answer of a client takes 100 ms.
        Queue<Runnable> tasks = new ArrayDeque<>();
        var tasksRun = new AtomicInteger();
        base.newTimer((timer, ready) -> {
                    if (!tasks.isEmpty()) {
                        tasksRun.incrementAndGet();
                        tasks.remove().run();
                    }
                })
                .persistent()
                .add(Duration.ofMillis(50));
        Listener listener = serve(base, server().executor(tasks::add).handshakeTimeout(seconds(2)), probe -> {});
        ConnectionOptions distant = client().executor(task -> base.schedule(Duration.ofMillis(100), task));
        connect(base, listener, distant, 1);
        runFor(base, seconds(2));
        int capacity = 20 / tasksRun.get();

        base.newTimer((timer, ready) -> connect(base, listener, distant, 1))
                .persistent()
                .add(seconds(1).dividedBy(2L * capacity));
        runFor(base, seconds(5));
        long before = served.stream().filter(probe -> probe.opened.isDone()).count();
        runFor(base, seconds(4));

        long opened = served.stream().filter(probe -> probe.opened.isDone()).count() - before;
        assertTrue(opened >= 0.8 * 4 * capacity, opened + " of " + 4 * capacity);
    }
}
