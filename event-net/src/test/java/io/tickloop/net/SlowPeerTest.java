package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tickloop.EventBase;
import io.tickloop.net.kernel.SocketTable;
import io.tickloop.net.kernel.SocketTable.SendQueue;
import io.tickloop.net.kernel.SocketTable.Waiting;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * No timeout cuts a peer that is working through what the kernel holds for it, and none waits for one that has gone.
 */
@EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux shows what the kernel still holds")
class SlowPeerTest extends NetTest {
    private static final SocketTable SAYS_NOTHING = sockets -> Map.of();

    private final Probe subject = probe();

    /** Reads so many bytes in each step of the clock, sends a byte after each if it is chatty, and wants them all. */
    private void readSlowly(EventBase base, Socket peer, byte[] expected, int piece, Duration step, boolean chatty)
            throws Exception {
        for (int from = 0; from < expected.length; from += piece) {
            int to = Math.min(from + piece, expected.length);
            assertFalse(subject.closed.isDone() && to < expected.length - 100_000, "closed after " + from);
            assertArrayEquals(
                    Arrays.copyOfRange(expected, from, to),
                    peer.getInputStream().readNBytes(to - from));
            if (chatty && to < expected.length - 100_000) {
                peer.getOutputStream().write(1);
            }
            pass(base, step);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"copy", "shared", "file", "later", "stream", "shutdown"})
    @Tag("long")
    void theReadTimeoutSparesASlowDownloadAndActsAfterIt(String kind) throws Exception {
        EventBase base = startedOnManualTime();
        byte[] reply = noise(1_200_000);
        Probe.Action stream = streaming(reply);
        subject.whenWritable(kind.equals("stream") ? stream : connection -> {}).whenOpen(connection -> {
            switch (kind) {
                case "shared" -> connection.writeShared(ByteBuffer.wrap(reply));
                case "file" ->
                    connection.writeFile(FileChannel.open(Files.write(folder.resolve("f"), reply)), 0, reply.length);
                case "later" -> connection.writeLater(CompletableFuture.completedFuture(reply));
                case "stream" -> stream.run(connection);
                default -> connection.write(reply);
            }
            if (kind.equals("shutdown")) {
                connection.shutdownOutput();
            }
        });
        Socket peer = dialWithSmallWindow(listen(base, server().readTimeout(seconds(6)), subject));

        readSlowly(base, peer, reply, 100_000, seconds(2), false);

        passUntilClosed(base, subject, seconds(1));
        assertCause(subject, SocketTimeoutException.class, "readTimeout");
        assertClosedBetween(seconds(22), seconds(24 + 2 * 6 + 3), subject);
    }

    @ParameterizedTest
    @ValueSource(ints = {8 << 10, 2 * MIB})
    void theReadTimeoutSparesASlowUpload(int sendBuffer) throws Exception {
        EventBase base = startedOnManualTime();
        byte[] upload = noise(1_200_000);
        var door = closeLater(new ServerSocket());
        door.setReceiveBufferSize(16 << 10);
        door.bind(ANY_PORT);
        ConnectionOptions options =
                client().readTimeout(seconds(6)).socketOption(StandardSocketOptions.SO_SNDBUF, sendBuffer);
        Connection.connect(base, door.getLocalSocketAddress(), options, subject).write(upload);
        Socket plain = closeLater(door.accept());

        readSlowly(base, isPlain() ? plain : secureAsServer(plain), upload, 100_000, seconds(2), false);
    }

    @Test
    void theReadTimeoutSparesASlowDownloadOverAUnixSocket() throws Exception {
        EventBase base = virtual();
        Probe reader = probe();
        subject.whenOpen(connection -> connection.write(new byte[MIB]));
        ConnectionOptions slow = client().readRate(RateLimit.perConnection(20_000, 2_000));
        pair(base, server().readTimeout(seconds(6)).holdBack(false), subject, slow, reader);

        runFor(base, seconds(30));

        assertFalse(subject.closed.isDone(), () -> subject.closed.join() + " after " + reader.received.size());
    }

    @ParameterizedTest
    @ValueSource(strings = {"front", "back", "halfClosed"})
    void neitherEndOfAProxyTimesOutDuringASlowDownload(String timed) throws Exception {
        assumeTrue(hasHalfClose() || !timed.equals("halfClosed"), "TLS 1.2 has no half-close");
        EventBase base = startedOnManualTime();
        byte[] reply = noise(1_200_000);
        Listener origin = listen(base, server(), probe().whenOpen(connection -> {
            connection.write(reply);
            if (timed.equals("halfClosed")) {
                connection.shutdownOutput();
            }
        }));
        Probe back = probe();
        subject.whenOpen(connection -> {
            ConnectionOptions options = timed.equals("back") ? client().readTimeout(seconds(6)) : client();
            Connection upstream = Connection.connect(base, origin.address(), options, back);
            connection.pipeTo(upstream);
            upstream.pipeTo(connection);
        });
        ConnectionOptions options = timed.equals("front") ? server().readTimeout(seconds(6)) : server();
        Socket peer = dialWithSmallWindow(listen(base, options.halfClosedTimeout(seconds(6)), subject));

        readSlowly(base, peer, Arrays.copyOf(reply, 1_000_000), 100_000, seconds(2), false);

        assertFalse(back.closed.isDone() || subject.opened.get().base().isClosed());
        assertFalse(onLoop(base, () -> ((SocketConnection) subject.opened.get()).driver.requests.has(Requests.FAIL)));
        assertArrayEquals(
                Arrays.copyOfRange(reply, 1_000_000, reply.length),
                peer.getInputStream().readNBytes(200_000));
        passUntilClosed(base, subject, seconds(1));
        assertCause(subject, IOException.class, timed.equals("halfClosed") ? "halfClosedTimeout" : "readTimeout");
    }

    @Test
    void theReadTimeoutDoesNotSpareAPeerThatNeverReads() throws Exception {
        EventBase base = startedOnManualTime();
        subject.whenOpen(connection -> connection.write(new byte[200_000]));
        dialWithSmallWindow(listen(base, roomy().readTimeout(seconds(30)), subject));
        subject.opened.get();

        passUntilClosed(base, subject, seconds(1));

        assertCause(subject, SocketTimeoutException.class, "readTimeout");
        assertClosedBetween(seconds(30), seconds(65), subject);
    }

    @Test
    void norDoesOurEndOfTheStreamWhichTheKernelCountsAsAByte() throws Exception {
        EventBase base = startedOnManualTime();
        dial(listen(base, server().readTimeout(seconds(30)), subject));
        Connection connection = subject.opened.get();
        replaceTable(
                base, showing(() -> new SendQueue(clock.elapsed().toSeconds() < 45 ? 100 : 101, Waiting.FOR_ROOM)));

        connection.write(new byte[100]);
        passUntilClosed(base, subject, seconds(1));

        assertCause(subject, SocketTimeoutException.class, "readTimeout");
        assertClosedBetween(seconds(30), seconds(65), subject);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void heartbeatsDoNotKeepASilentPeer(boolean someAreAlwaysOnTheirWay) throws Exception {
        EventBase base = startedOnManualTime();
        if (someAreAlwaysOnTheirWay) {
            replaceTable(base, showing(() -> new SendQueue(5, Waiting.FOR_ROOM)));
        }
        subject.whenOpen(connection -> base.newTimer((timer, ready) -> connection.write(new byte[1]))
                .persistent()
                .add(Duration.ofMillis(20)));
        Socket peer = dial(listen(base, server().readTimeout(seconds(2)), subject));
        var reading = inBackground(() -> Reading.toTheEnd(peer.getInputStream()));
        subject.opened.get();

        passUntilClosed(base, subject, Duration.ofMillis(20));

        assertCause(subject, SocketTimeoutException.class, "readTimeout");
        assertClosedBetween(seconds(2), Duration.ofMillis(3200), subject);
        assertNotNull(reading.get().failure());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void norDoHeartbeatsThatStopTheTimeoutForAMoment(boolean peerReads) throws Exception {
        EventBase base = startedOnManualTime();
        dial(listen(base, server().readTimeout(seconds(2)), subject));
        var connection = (SocketConnection) subject.opened.get();
        replaceTable(
                base,
                showing(() ->
                        new SendQueue(peerReads ? 1 : (int) connection.driver.link.bytesWritten(), Waiting.FOR_ROOM)));

        for (int i = 0; i < 100 && !subject.closed.isDone(); i++) {
            writeLaterAndPass(connection, 1, Duration.ofMillis(10), Duration.ofMillis(90));
        }

        assertTrue(subject.closed.isDone(), "still open");
        assertCause(subject, SocketTimeoutException.class, "readTimeout");
    }

    /** The timeout runs so rarely that a second of its time is longer than the three for which the output waits. */
    @Test
    void aSlowDownloadIsSparedThoughTheTimeoutMostlyStandsStill() throws Exception {
        EventBase base = startedOnManualTime();
        dial(listen(base, server().readTimeout(seconds(2)), subject));
        var connection = (SocketConnection) subject.opened.get();
        replaceTable(base, showing(() -> new SendQueue(3 * 100, Waiting.FOR_ROOM)));

        for (int i = 0; i < 100; i++) {
            writeLaterAndPass(connection, 100, Duration.ofMillis(900), Duration.ofMillis(100));
        }

        assertFalse(subject.closed.isDone());
    }

    private void writeLaterAndPass(Connection connection, int size, Duration open, Duration after) throws Exception {
        var stage = new CompletableFuture<byte[]>();
        connection.writeLater(stage);
        pass(connection.base(), open);
        stage.complete(new byte[size]);
        pass(connection.base(), after);
    }

    /**
     * The socket reports room only when a third of its buffer is free, which takes this peer longer than the timeout.
     */
    @Test
    void whereTheKernelSaysNothingATightBudgetDoesNotCutASlowDownload() throws Exception {
        EventBase base = startedOnManualTime();
        replaceTable(base, SAYS_NOTHING);
        BufferBudget budget = BufferBudget.of(2 * MIB);
        byte[] reply = noise(MIB);
        Probe.Action stream = streaming(reply);
        subject.whenOpen(stream).whenWritable(stream);
        ConnectionOptions options =
                server().bufferBudget(budget).writeMarks(0, 1).socketOption(StandardSocketOptions.SO_SNDBUF, 200_000);
        Socket peer = dialWithSmallWindow(listen(base, options, subject));
        var connection = (SocketConnection) subject.opened.get();
        awaitOnLoop(base, () -> connection.driver.sender.state() == Sender.State.BLOCKED);
        makeTight(base, budget);

        readSlowly(base, peer, Arrays.copyOf(reply, 120_000), 4_000, seconds(5), false);

        assertFalse(subject.closed.isDone());
    }

    @Test
    void aCloseWaitsForAPeerThatTakesFourMinutesAndSendsMeanwhile() throws Exception {
        EventBase base = startedOnManualTime();
        byte[] reply = noise(3_900_000);
        replyAndClose(reply);
        Socket peer = dialWithSmallWindow(listen(base, server(), subject));

        readSlowly(base, peer, reply, 80_000, seconds(5), true);

        assertEquals(-1, peer.getInputStream().read());
        passUntilClosed(base, subject, seconds(1));
        assertNull(subject.closed.get());
    }

    @Test
    void theCloseTimeoutStartsWhenAReadingShowsDelivery() throws Exception {
        EventBase base = startedOnManualTime();
        var held = new AtomicInteger(1000);
        replaceTable(base, showing(() -> new SendQueue(held.get(), Waiting.FOR_ROOM)));
        replyAndClose(new byte[1000]);
        Listener listener = listen(base, server(), subject);
        dial(listener);
        subject.opened.get();
        for (int i = 0; i < 40; i++) {
            pass(base, seconds(1));
        }
        assertTrue(listener.dump().matches("(?s).*waiting for the kernel to deliver.*writeTimeout in.*"));

        held.set(0);
        passUntilClosed(base, subject, seconds(1));

        assertNull(subject.closed.get());
        assertClosedBetween(seconds(40 + 5), seconds(40 + 5 + 11), subject);
    }

    @Test
    void whereTheKernelSaysNothingACloseWaitsByTheSizeOfItsOutput() throws Exception {
        EventBase base = startedOnManualTime();
        replaceTable(base, SAYS_NOTHING);
        byte[] reply = noise(1_000_000);
        replyAndClose(reply);
        Socket peer = dialWithSmallWindow(listen(base, roomy(), subject));

        readSlowly(base, peer, reply, 100_000, seconds(1), true);

        assertEquals(-1, peer.getInputStream().read());
        peer.close();
        assertNull(subject.closed.get());
    }

    @ParameterizedTest
    @CsvSource({"100, 5, false", "100000, 25, false", "300000, 60, false", "100000, 25, true"})
    void thatWaitHasBoundsAndAPeerThatIsStillSendingGivesACause(int size, int waited, boolean sending)
            throws Exception {
        EventBase base = startedOnManualTime();
        replaceTable(base, SAYS_NOTHING);
        replyAndClose(new byte[size]);
        Socket peer = dial(listen(base, roomy(), subject));
        assertEquals(size, peer.getInputStream().readNBytes(size).length);

        for (int second = 0; !subject.closed.isDone(); second++) {
            if (sending && second < waited - 2) {
                peer.getOutputStream().write(1);
            }
            pass(base, seconds(1));
        }

        assertClosedBetween(seconds(waited), seconds(waited + 4), subject);
        if (sending) {
            assertCause(subject, SocketTimeoutException.class, "still sending");
        } else {
            assertNull(subject.closed.get());
        }
    }

    /** The peer's window is closed, so the end can only show in our own socket's state, of which 04 is FIN-WAIT-1. */
    @Test
    void theEndFollowsTheLastByteAtOnce() throws Exception {
        EventBase base = startedOnManualTime();
        replaceTable(base, sockets -> {
            throw new AssertionError("no timeout is about to act");
        });
        replyAndClose(new byte[200_000]);
        Socket peer = dialWithSmallWindow(listen(base, roomy(), subject));
        Connection connection = subject.opened.get();

        awaitOnLoop(base, () -> connection.bytesQueued() == 0);

        assertEquals("04", kernelsRowOf(connection).split(" +", -1)[3]);
        assertEquals(200_000, peer.getInputStream().readAllBytes().length);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPeerThatVanishesFailsWithinTwiceTheWriteTimeout(boolean weKeepWriting) throws Exception {
        EventBase base = startedOnManualTime();
        dial(listen(base, server(), subject));
        Connection connection = subject.opened.get();
        for (int i = 0; i < 4; i++) {
            pass(base, seconds(25));
        }
        var held = new AtomicLong(onLoop(base, () -> ((SocketConnection) connection).driver.link.bytesWritten()));
        replaceTable(base, showing(() -> {
            long written = ((SocketConnection) connection).driver.link.bytesWritten();
            return new SendQueue((int) (written - held.get()), Waiting.FOR_LOST_PEER);
        }));

        connection.write(bytes("bye"));
        while (!subject.closed.isDone()) {
            pass(base, Duration.ofMillis(500));
            connection.write(new byte[weKeepWriting ? 1 : 0]);
        }

        assertCause(subject, SocketTimeoutException.class, "writeTimeout");
        assertClosedBetween(seconds(100 + 60), seconds(100 + 120), subject);
    }

    @Test
    void theWaitForEachReadingCountsAgainstAPeerThatHasVanished() throws Exception {
        EventBase base = startedOnManualTime();
        dial(listen(base, server(), subject));
        Connection connection = subject.opened.get();
        replaceTable(base, showing(() -> {
            clock.advance(seconds(7));
            return new SendQueue(3, Waiting.FOR_LOST_PEER);
        }));

        connection.write(bytes("bye"));
        passUntilClosed(base, subject, Duration.ofMillis(500));

        assertCause(subject, SocketTimeoutException.class, "writeTimeout");
        assertClosedBetween(seconds(60), seconds(120), subject);
    }

    @Test
    void aPeerThatComesBackIsSpared() throws Exception {
        EventBase base = startedOnManualTime();
        replaceTable(
                base,
                showing(() -> clock.elapsed().toSeconds() < 55
                        ? new SendQueue(3, Waiting.FOR_LOST_PEER)
                        : new SendQueue(0, Waiting.FOR_ROOM)));
        Socket peer = dial(listen(base, server(), echo()));
        assertEchoes(peer);

        for (int i = 0; i < 100; i++) {
            pass(base, seconds(3));
        }

        assertEchoes(peer);
    }

    @Test
    void aLivePeerWithAFullBufferIsSparedUntilWeClose() throws Exception {
        EventBase base = startedOnManualTime();
        subject.whenOpen(connection -> connection.write(new byte[200_000]));
        dialWithSmallWindow(listen(base, roomy(), subject));
        subject.opened.get();
        for (int i = 0; i < 30; i++) {
            pass(base, seconds(10));
        }
        assertFalse(subject.closed.isDone());

        subject.opened.get().close();
        passUntilClosed(base, subject, seconds(1));

        assertCause(subject, SocketTimeoutException.class, "writeTimeout");
        assertClosedBetween(seconds(360), seconds(390), subject);
    }

    /** Linux shrinks a send buffer when memory is short, and then takes no write until much has been delivered. */
    @Test
    void aFallOfTheKernelsQueueRestartsTheWriteTimeoutOfAFullSocket() throws Exception {
        EventBase base = startedOnManualTime();
        replaceTable(
                base,
                showing(() -> new SendQueue(
                        10_000_000 - 100_000 * (int) Math.min(clock.elapsed().toSeconds() / 5, 20), Waiting.FOR_ROOM)));
        subject.whenOpen(connection -> connection.write(new byte[MIB]));
        ConnectionOptions options =
                server().writeTimeout(seconds(8)).socketOption(StandardSocketOptions.SO_SNDBUF, 4096);
        dialWithSmallWindow(listen(base, options, subject));
        subject.opened.get();

        passUntilClosed(base, subject, Duration.ofMillis(500));

        assertCause(subject, SocketTimeoutException.class, "writeTimeout");
        assertClosedBetween(seconds(108), seconds(130), subject);
    }

    @Test
    void onVirtualTimeTheReadTimeoutOfATcpConnectionIsExact() throws Exception {
        EventBase base = virtual();
        subject.whenData(connection -> connection.write(connection.input()));
        Connection.connect(
                        base,
                        listen(base, server().readTimeout(seconds(30)), subject).address(),
                        client(),
                        probe())
                .write(bytes("hello"));

        runFor(base, seconds(1000));

        assertClosedAt(seconds(30), subject);
    }

    private void replyAndClose(byte[] reply) {
        subject.whenOpen(connection -> {
            connection.write(reply);
            connection.close();
        });
    }
}
