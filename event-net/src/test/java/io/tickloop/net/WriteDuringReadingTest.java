package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.net.kernel.SocketTable.SendQueue;
import io.tickloop.net.kernel.SocketTable.Waiting;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A reading of the kernel's table may or may not count what is written meanwhile. That misleads no timeout. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux shows what the kernel still holds")
class WriteDuringReadingTest extends NetTest {
    private final Probe subject = probe();

    /** Sends bytes from a task of the loop, such as a reading, and returns how many the kernel has had in all. */
    private static int sendNow(SocketConnection connection, int size) {
        connection.write(new byte[size]);
        ConnectionLoop.of(connection.base()).serve(connection.driver, null);
        return (int) connection.driver.link.bytesWritten();
    }

    /** The peer takes nothing. Each reading meets fewer new bytes than the last, so the old ones seem to get fewer. */
    @ParameterizedTest
    @CsvSource({"FOR_LOST_PEER, writeTimeout", "FOR_ROOM, readTimeout"})
    void bytesWrittenDuringAReadingDoNotPassForProgress(Waiting waiting, String option) throws Exception {
        EventBase base = startedOnManualTime();
        dial(listen(base, option.equals("readTimeout") ? server().readTimeout(seconds(50)) : server(), subject));
        var connection = (SocketConnection) subject.opened.get();
        var size = new AtomicInteger(20);
        replaceTable(
                base, showing(() -> new SendQueue(sendNow(connection, Math.max(0, size.decrementAndGet())), waiting)));

        connection.write(bytes("bye"));
        passUntilClosed(base, subject, Duration.ofMillis(500));

        assertCause(subject, SocketTimeoutException.class, option);
        assertClosedBetween(seconds(60), seconds(120), subject);
    }

    /** The peer takes a byte a second. Every so many readings meet a large write. */
    @ParameterizedTest
    @CsvSource({"3, false", "3, true", "1, false", "1, true"})
    void norDoTheyHideProgress(int every, boolean readingSeesThem) throws Exception {
        EventBase base = startedOnManualTime();
        dial(listen(base, server().readTimeout(seconds(6)).writeTimeout(ConnectionOptions.NO_TIMEOUT), subject));
        var connection = (SocketConnection) subject.opened.get();
        var readings = new AtomicInteger();
        replaceTable(base, showing(() -> {
            int before = (int) connection.driver.link.bytesWritten();
            int after = sendNow(connection, readings.incrementAndGet() % every == 0 ? 1000 : 0);
            int taken = (int) clock.elapsed().toSeconds();
            return new SendQueue((readingSeesThem ? after : before) - taken, Waiting.FOR_ROOM);
        }));

        connection.write(new byte[1000]);

        assertLasts(60, connection);
    }

    @Test
    void norDoTheyHideThatAPeerHasComeBackDuringAStallOfTheLoop() throws Exception {
        EventBase base = startedOnManualTime();
        dialWithSmallWindow(listen(base, server().socketOption(StandardSocketOptions.SO_SNDBUF, 4096), subject));
        var connection = (SocketConnection) subject.opened.get();
        replaceTable(base, showing(() -> new SendQueue(3, Waiting.FOR_LOST_PEER)));
        connection.write(bytes("bye"));
        for (int i = 0; i < 20; i++) {
            pass(base, seconds(1));
        }
        int delivered = onLoop(base, () -> sendNow(connection, 0));
        var burst = new AtomicInteger(200_000);
        replaceTable(
                base,
                showing(() -> new SendQueue(sendNow(connection, burst.getAndSet(0)) - delivered, Waiting.FOR_ROOM)));

        pass(base, seconds(60));
        pass(base, seconds(1));

        assertHasNotFailed(connection);
    }

    /**
     * The peer takes 100 bytes a second. The kernel counts, and then one large write comes, which is more than the peer
     * takes in a whole timeout.
     */
    @ParameterizedTest
    @CsvSource({"FOR_ROOM, 1048576, 0", "FOR_LOST_PEER, 10000, 0", "FOR_LOST_PEER, 10000, 1"})
    void aLargeWriteAfterTheFirstCountDoesNotBringOnTheWriteTimeout(Waiting waiting, int size, int heartbeat)
            throws Exception {
        var connection = open(server().socketOption(StandardSocketOptions.SO_SNDBUF, 64_000));
        var next = new AtomicInteger(size);
        replaceTable(connection.base(), showing(() -> {
            int counted = (int) connection.driver.link.bytesWritten();
            sendNow(connection, next.getAndSet(heartbeat));
            return new SendQueue(counted - takenSlowly(), waiting);
        }));

        connection.write(new byte[10_000]);

        assertLasts(150, connection);
    }

    /**
     * The kernel is retransmitting whenever it is asked, yet the peer takes 100 bytes a second. Each reading meets a
     * write of more than it takes in a whole timeout.
     */
    @ParameterizedTest
    @CsvSource({"false, false", "true, false", "false, true"})
    void norDoLargeWritesDuringEveryReading(boolean readingSeesThem, boolean asAPipeDoes) throws Exception {
        var connection = open(roomy());
        var offered = new AtomicInteger(10_000);
        replaceTable(connection.base(), showing(() -> {
            int before = (int) connection.driver.link.bytesWritten();
            int direct = asAPipeDoes ? connection.driver.sendDirectly(ByteBuffer.allocateDirect(7_000)) : 0;
            int after = sendNow(connection, 7_000 - direct);
            offered.addAndGet(7_000);
            return new SendQueue((readingSeesThem ? after : before) - takenSlowly(), Waiting.FOR_LOST_PEER);
        }));

        connection.write(new byte[10_000]);

        assertLasts(100, connection);
        awaitOnLoop(connection.base(), () -> connection.driver.sender.sent() == offered.get());
    }

    /** The first reading is too high by more than the peer takes, and the loop then stalls for a whole timeout. */
    @Test
    void norDoesAStallOfTheLoopAfterALargeWrite() throws Exception {
        var connection = open(roomy());
        var next = new AtomicInteger(20_000);
        var taken = new AtomicInteger();
        replaceTable(connection.base(), showing(() -> {
            int counted = (int) connection.driver.link.bytesWritten();
            sendNow(connection, next.getAndSet(0));
            return new SendQueue(counted - taken.get(), Waiting.FOR_LOST_PEER);
        }));
        connection.write(new byte[10_000]);
        while (next.get() > 0) {
            pass(connection.base(), seconds(1));
        }

        taken.set(5_000);
        pass(connection.base(), seconds(61));

        assertLasts(30, connection);
        passUntilClosed(connection.base(), subject, seconds(1));
        assertCause(subject, SocketTimeoutException.class, "writeTimeout");
    }

    /** The peer takes its last bytes just before the second reading, and fewer than have spoilt the first. */
    @Test
    void aLargeWriteDoesNotMakeTheWriteTimeoutEarly() throws Exception {
        var connection = open(roomy());
        var lastTookAt = new CompletableFuture<Duration>();
        var readings = new AtomicInteger();
        replaceTable(connection.base(), showing(() -> {
            int counted = (int) connection.driver.link.bytesWritten();
            if (readings.incrementAndGet() == 1) {
                sendNow(connection, 20_000);
                return new SendQueue(counted, Waiting.FOR_LOST_PEER);
            }
            lastTookAt.complete(clock.elapsed());
            return new SendQueue(counted - 5_000, Waiting.FOR_LOST_PEER);
        }));

        connection.write(new byte[10_000]);
        passUntilClosed(connection.base(), subject, Duration.ofMillis(500));

        assertClosedBetween(lastTookAt.get().plusSeconds(60), seconds(120), subject);
    }

    /**
     * The write timeout looks after 15.5 s and 23 s, when the read timeout passes too. The peer has come back by then,
     * and bytes for it arrive during the reading.
     */
    @Test
    void bytesThatWaitForAReadingRestartTheReadTimeoutOfAProxy() throws Exception {
        var connection = open(roomy().readTimeout(seconds(23)));
        EventBase base = connection.base();
        Probe back = probe();
        Connection upstream =
                Connection.connect(base, listen(base, server(), probe()).address(), client(), back);
        back.opened.get();
        var readings = new AtomicInteger();
        replaceTable(base, sockets -> {
            if (readings.get() == 0 && clock.elapsed().toSeconds() > 20) {
                sendNow(connection, readings.incrementAndGet());
            }
            var queue =
                    readings.get() == 0 ? new SendQueue(3, Waiting.FOR_LOST_PEER) : new SendQueue(0, Waiting.FOR_ROOM);
            return showing(() -> queue).read(sockets);
        });
        onLoop(base, () -> {
            connection.pipeTo(upstream);
            upstream.pipeTo(connection);
            return sendNow(connection, 3);
        });

        for (int i = 0; i < 60; i++) {
            pass(base, Duration.ofMillis(500));
        }

        assertEquals(4, connection.driver.sender.sent());
        assertHasNotFailed(connection);
    }

    /** The timeout stands still until the reply is there, so the answer that it has asked for waits unused. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void norDoesALateReplyBringOnTheReadTimeout(int heartbeat) throws Exception {
        var connection = open(roomy().readTimeout(seconds(6)).writeTimeout(ConnectionOptions.NO_TIMEOUT));
        var reply = new CompletableFuture<byte[]>();
        var readings = new AtomicInteger();
        replaceTable(connection.base(), showing(() -> {
            int reading = readings.incrementAndGet();
            int counted = sendNow(connection, reading > 3 ? heartbeat : reading == 2 ? 1 : 0);
            if (reading == 3) {
                connection.writeLater(reply);
            }
            return new SendQueue(counted - takenSlowly(), Waiting.FOR_ROOM);
        }));
        connection.write(new byte[20_000]);
        assertLasts(15, connection);

        reply.complete(new byte[20_000]);

        assertLasts(60, connection);
    }

    /** Writes follow each count, of a size that goes up and down. The peer takes nothing. */
    @ParameterizedTest
    @CsvSource({"FOR_LOST_PEER, writeTimeout", "FOR_ROOM, readTimeout"})
    void aStreamOfWritesDoesNotKeepAPeerThatTakesNothing(Waiting waiting, String option) throws Exception {
        var connection = open(option.equals("readTimeout") ? server().readTimeout(seconds(30)) : server());
        var readings = new AtomicInteger();
        replaceTable(connection.base(), showing(() -> {
            int counted = sendNow(connection, 20);
            sendNow(connection, readings.incrementAndGet() % 3);
            return new SendQueue(counted, waiting);
        }));

        connection.write(bytes("bye"));
        passUntilClosed(connection.base(), subject, Duration.ofMillis(500));

        assertCause(subject, SocketTimeoutException.class, option);
        assertClosedBetween(seconds(60), seconds(120), subject);
    }

    /** Each look of the write timeout finds a heartbeat to send, and room for it that the peer has not made. */
    @Test
    void norDoHeartbeatsWhileTheBudgetIsTight() throws Exception {
        var connection = openStreamingOnATightBudget();
        replaceTable(
                connection.base(),
                showing(() -> new SendQueue((int) connection.driver.link.bytesWritten(), Waiting.FOR_LOST_PEER)));

        for (int i = 0; i < 24; i++) {
            connection.write(bytes("ping"));
            pass(connection.base(), seconds(5));
        }

        assertTrue(hasFailed(connection), "still open");
        assertCause(subject, SocketTimeoutException.class, "writeTimeout");
    }

    /** The peer takes 100 bytes a second. Output arrives after each count, and the socket would have room for it. */
    @ParameterizedTest
    @ValueSource(ints = {1, 7_000})
    void writesDoNotHideASlowPeerWhileTheBudgetIsTight(int size) throws Exception {
        var connection = openStreamingOnATightBudget();
        var next = new AtomicInteger(20_000);
        replaceTable(connection.base(), showing(() -> {
            int counted = (int) connection.driver.link.bytesWritten();
            sendNow(connection, next.getAndSet(size));
            return new SendQueue(counted - takenSlowly(), Waiting.FOR_LOST_PEER);
        }));

        assertLasts(120, connection);
    }

    /** Its sender waits for the socket to report room, although about a third of that is free. */
    private SocketConnection openStreamingOnATightBudget() throws Exception {
        EventBase base = startedOnManualTime();
        BufferBudget budget = BufferBudget.of(2 * MIB);
        makeTight(base, budget);
        Probe.Action stream = streaming(noise(MIB));
        subject.whenOpen(stream).whenWritable(stream);
        dialWithSmallWindow(listen(
                base, server().bufferBudget(budget).socketOption(StandardSocketOptions.SO_SNDBUF, 200_000), subject));
        var connection = (SocketConnection) subject.opened.get();
        long[] sent = {-1};
        awaitOnLoop(base, () -> sent[0] == (sent[0] = connection.bytesSent()) && sent[0] > 100_000);
        return connection;
    }

    private SocketConnection open(ConnectionOptions options) throws Exception {
        dialWithSmallWindow(listen(startedOnManualTime(), options, subject));
        return (SocketConnection) subject.opened.get();
    }

    private int takenSlowly() {
        return 100 * (int) clock.elapsed().toSeconds();
    }

    private void assertLasts(int seconds, SocketConnection connection) throws Exception {
        for (int i = 0; i < seconds; i++) {
            pass(connection.base(), seconds(1));
        }
        assertHasNotFailed(connection);
    }

    private void assertHasNotFailed(SocketConnection connection) throws Exception {
        assertFalse(hasFailed(connection));
    }

    private boolean hasFailed(SocketConnection connection) throws Exception {
        return subject.closed.isDone()
                || onLoop(connection.base(), () -> connection.driver.requests.has(Requests.FAIL));
    }
}
