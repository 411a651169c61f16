package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.tickloop.EventBase;
import io.tickloop.net.kernel.SocketTable;
import io.tickloop.net.kernel.SocketTable.SendQueue;
import io.tickloop.net.kernel.SocketTable.Waiting;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Over TCP, our own close destroys nothing that we have written while the peer goes on taking it. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux shows what the kernel still holds")
class DeliveryTest extends NetTest {
    private static final Duration HALF_A_SECOND = Duration.ofMillis(500);

    /** More than the peer's kernel takes, and less than ours does under the usual {@code wmem_max}. */
    private static final byte[] REPLY = noise(200_000);

    private Probe replyingAndClosing(byte[] reply) {
        return probe().whenOpen(connection -> {
            connection.write(reply);
            connection.close();
        });
    }

    private static void awaitAllInKernel(Probe writer) throws Exception {
        Connection connection = writer.opened.get();
        awaitOnLoop(connection.base(), () -> connection.bytesQueued() == 0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSlowReaderThatGoesOnSendingGetsEverything(boolean shutDownFirst) throws Exception {
        EventBase base = startedOnManualTime();
        byte[] reply = noise(3_000_000);
        Probe accepted = probe().whenOpen(connection -> {
            connection.write(reply);
            connection.shutdownOutput();
            base.schedule(seconds(shutDownFirst ? 1 : 0), connection::close);
        });
        Socket socket = dialWithSmallWindow(listen(base, server(), accepted));

        // 300 kB and two bytes back in each second, which is twice as long in all as closeTimeout.
        int[] halfSeconds = {0};
        Reading got = Reading.toTheEnd(socket.getInputStream(), 50_000, total -> {
            if (total / 150_000 > halfSeconds[0] && total < reply.length) {
                halfSeconds[0]++;
                pass(base, HALF_A_SECOND);
                socket.getOutputStream().write(1);
            }
        });
        socket.close();

        assertNull(got.failure());
        assertArrayEquals(reply, got.bytes());
        assertNull(accepted.closed.get());
    }

    @Test
    void aReaderWhoseProgressShowsInTheKernelOutlastsTheWriteTimeout() throws Exception {
        EventBase base = startedOnManualTime();
        Probe accepted = replyingAndClosing(REPLY);
        Socket socket = dialWithSmallWindow(listen(base, roomy().writeTimeout(seconds(8)), accepted));
        awaitAllInKernel(accepted);

        int[] steps = {0};
        Reading got = Reading.toTheEnd(socket.getInputStream(), 10_000, total -> {
            for (; total / 10_000 > steps[0] && total < REPLY.length - 20_000; steps[0]++) {
                pass(base, HALF_A_SECOND);
                pass(base, HALF_A_SECOND);
            }
        });
        socket.close();

        assertArrayEquals(REPLY, got.bytes());
        assertNull(accepted.closed.get());
    }

    @ParameterizedTest
    @ValueSource(strings = {"writeTimeout", "grace", "base was closed"})
    void whatIsInTheKernelIsNotResetAway(String reason) throws Exception {
        EventBase base = startedOnManualTime();
        Probe accepted = replyingAndClosing(REPLY);
        Listener listener = listen(base, roomy(), accepted);
        Socket socket = dialWithSmallWindow(listener);
        awaitAllInKernel(accepted);

        switch (reason) {
            case "grace" -> listener.stop(Duration.ZERO).get();
            case "base was closed" -> base.close();
            default -> {
                while (!accepted.closed.isDone()) {
                    pass(base, HALF_A_SECOND);
                }
                assertTrue(accepted.closedAt >= seconds(60).toNanos());
            }
        }

        assertCause(accepted, IOException.class, reason);
        Reading got = Reading.toTheEnd(socket.getInputStream());
        assertNull(got.failure());
        assertArrayEquals(REPLY, got.bytes());
    }

    @Test
    void aHalfCloseThatThePeerIgnoresFailsOnlyOnceWeClose() throws Exception {
        EventBase base = startedOnManualTime();
        Probe accepted = probe().whenOpen(connection -> {
            connection.write(REPLY);
            connection.shutdownOutput();
        });
        dialWithSmallWindow(listen(base, roomy().writeTimeout(seconds(2)), accepted));
        awaitAllInKernel(accepted);
        for (int i = 0; i < 100; i++) {
            pass(base, HALF_A_SECOND);
        }
        assertFalse(accepted.closed.isDone());

        accepted.opened.get().close();
        while (!accepted.closed.isDone()) {
            pass(base, HALF_A_SECOND);
        }

        assertCause(accepted, SocketTimeoutException.class, "last bytes");
    }

    @Test
    void roomInOurOwnKernelIsNoProgress() throws Exception {
        EventBase base = startedOnManualTime();
        Probe accepted = probe().whenOpen(connection -> connection.write(new byte[12 * MIB]));
        dial(listen(base, server().writeTimeout(seconds(3)), accepted));
        awaitProbeInVain(accepted.opened.get());

        while (!accepted.closed.isDone()) {
            pass(base, Duration.ofMillis(125));
        }

        assertCause(accepted, SocketTimeoutException.class, "writeTimeout");
        assertTrue(accepted.closedAt >= seconds(3).toNanos());
        assertTrue(accepted.closedAt <= Duration.ofMillis(4500).toNanos(), accepted.closedAt + " ns");
    }

    /**
     * Linux can enlarge a send buffer at any probe of the window. Here the peer makes that room, and the table shows
     * either that nothing was delivered, or from then on nothing at all.
     */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @Tag("long")
    void norIsRoomThatComesLateUnlessTheKernelStopsTelling(boolean tells) throws Exception {
        EventBase base = startedOnManualTime();
        Probe accepted = probe().whenOpen(connection -> connection.write(new byte[MIB]));
        ConnectionOptions options =
                server().writeTimeout(seconds(3)).socketOption(StandardSocketOptions.SO_SNDBUF, 200_000);
        Socket peer = dialWithSmallWindow(listen(base, options, accepted));
        var connection = (SocketConnection) accepted.opened.get();
        SocketTable noDelivery =
                showing(() -> new SendQueue((int) connection.driver.link.bytesWritten(), Waiting.FOR_ROOM));
        replaceTable(base, sockets -> tells || clock.elapsed().toMillis() < 2800 ? noDelivery.read(sockets) : Map.of());
        awaitProbeInVain(connection);
        for (int i = 0; i < 22; i++) {
            pass(base, Duration.ofMillis(125));
        }
        long sent = connection.bytesSent();
        long held = heldByKernel(connection);
        while (heldByKernel(connection) > held - 50_000) {
            peer.getInputStream().skipNBytes(1000);
        }
        awaitProbeInVain(connection);

        passUntilClosed(base, accepted, Duration.ofMillis(125));

        assertTrue(connection.bytesSent() > sent);
        assertCause(accepted, SocketTimeoutException.class, "writeTimeout");
        assertClosedBetween(
                seconds(tells ? 3 : 6), tells ? Duration.ofMillis(4500) : ConnectionOptions.NO_TIMEOUT, accepted);
    }

    /** The only reading before the stall meets a large write, so the next one cannot show that the peer has moved. */
    @Test
    void roomAfterAStallOfTheLoopIsProgressIfTheLastReadingWasInexact() throws Exception {
        EventBase base = startedOnManualTime();
        Probe accepted = probe();
        ConnectionOptions options = server().socketOption(StandardSocketOptions.SO_SNDBUF, 200_000);
        Socket peer = dialWithSmallWindow(listen(base, options, accepted));
        var connection = (SocketConnection) accepted.opened.get();
        var readings = new AtomicInteger();
        replaceTable(base, showing(() -> {
            int counted = (int) connection.driver.link.bytesWritten();
            if (readings.incrementAndGet() > 1) {
                return new SendQueue(counted - 50_000, Waiting.FOR_ROOM);
            }
            connection.write(new byte[MIB]);
            ConnectionLoop.of(base).serve(connection.driver, null);
            return new SendQueue(counted, Waiting.FOR_ROOM);
        }));
        connection.write(new byte[1]);
        while (readings.get() == 0) {
            pass(base, seconds(1));
        }
        long held = heldByKernel(connection);
        while (heldByKernel(connection) > held - 50_000) {
            peer.getInputStream().skipNBytes(1000);
        }

        pass(base, seconds(70));
        pass(base, seconds(1));

        assertFalse(onLoop(base, () -> connection.driver.requests.has(Requests.FAIL)));
    }

    private static long heldByKernel(Connection connection) throws IOException {
        return Long.parseLong(kernelsRowOf(connection).split("[ :]+", -1)[6], 16);
    }

    /**
     * Waits for the peer's last byte. A window that looks full can still take some when the kernel first probes it, 200
     * ms later in real time. So this waits until the probe's timer, which is number 4, starts again with the same queue.
     */
    private static void awaitProbeInVain(Connection connection) throws IOException {
        String[] now = kernelsRowOf(connection).split(" +", -1);
        String[] before;
        do {
            before = now;
            now = kernelsRowOf(connection).split(" +", -1);
        } while (!(before[5].startsWith("04:")
                && now[5].startsWith("04:")
                && now[5].compareTo(before[5]) > 0
                && now[4].equals(before[4])));
    }

    @ParameterizedTest
    @ValueSource(ints = {5_000, 40_000, 300_000})
    void underVirtualTimeAPeerThatHasReadEverythingGivesNoCause(int size) throws Exception {
        EventBase base = virtual();
        Probe accepted = probe();
        // Requests and replies in turn make the peer's kernel delay its acknowledgements.
        accepted.whenData(connection -> {
            accepted.collect(connection);
            connection.write(accepted.received.size() < 20 ? new byte[1] : new byte[size]);
            if (accepted.received.size() == 20) {
                connection.close();
            }
        });
        Probe outgoing = probe().whenEnd(connection -> {});
        outgoing.whenData(connection -> {
            outgoing.collect(connection);
            if (outgoing.received.size() < 20) {
                connection.write(new byte[1]);
            }
        });
        Connection.connect(base, listen(base, server(), accepted).address(), client(), outgoing)
                .write(new byte[1]);

        runFor(base, seconds(7));

        assertEquals(19 + size, outgoing.received.size());
        assertNull(accepted.closed.getNow(new AssertionError("still open")));
    }

    @Test
    void aProxysReadTimeoutSparesADownloadThatTheKernelIsStillDelivering() throws Exception {
        EventBase base = startedOnManualTime();
        Listener origin = listen(base, server(), probe().whenOpen(connection -> connection.write(REPLY)));
        Probe front = probe().whenOpen(connection -> {
            Connection upstream = Connection.connect(base, origin.address(), client().readTimeout(seconds(2)), probe());
            connection.pipeTo(upstream);
            upstream.pipeTo(connection);
        });
        Socket socket = dialWithSmallWindow(listen(base, roomy().readTimeout(seconds(2)), front));
        Connection connection = front.opened.get();
        awaitOnLoop(base, () -> connection.bytesSent() == REPLY.length);

        pass(base, seconds(3));

        assertArrayEquals(REPLY, socket.getInputStream().readNBytes(REPLY.length));
        while (!front.closed.isDone()) {
            pass(base, HALF_A_SECOND);
        }
        assertCause(front, IOException.class, "readTimeout");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aResetThatHasDestroyedOutputIsNotTakenForItsDelivery(boolean shutDownFirst) throws Exception {
        EventBase base = started();
        Probe accepted = probe().whenOpen(connection -> {
            connection.pauseReading();
            connection.write(REPLY);
            if (shutDownFirst) {
                connection.shutdownOutput();
            }
        });
        Socket socket =
                dialWithSmallWindow(listen(base, roomy().socketOption(StandardSocketOptions.SO_RCVBUF, MIB), accepted));
        awaitAllInKernel(accepted);
        socket.getOutputStream().write(new byte[shutDownFirst ? 0 : 200_000]);
        reset(socket);
        for (int turn = 0; turn < 10; turn++) {
            base.delay(Duration.ZERO).get();
        }

        accepted.opened.get().close();

        assertInstanceOf(IOException.class, accepted.closed.get());
    }

    @Test
    void aClosingBaseDoesNotMakeAStreamThatWaitsForOnWritableLookComplete() throws Exception {
        EventBase base = started();
        Probe.Action stream = streaming(noise(MIB));
        Socket socket = dial(listen(base, roomy(), probe().whenWritable(stream).whenData(connection -> {
            stream.run(connection);
            base.close();
        })));

        socket.getOutputStream().write(1);

        assertReset(socket);
    }

    @Test
    void aClosingBaseDeliversOneLargeWrite() throws Exception {
        EventBase base = started();
        Socket socket = dial(listen(base, roomy(), probe().whenData(connection -> {
            connection.write(REPLY);
            base.close();
        })));

        socket.getOutputStream().write(1);

        assertArrayEquals(REPLY, socket.getInputStream().readAllBytes());
    }

    @Test
    void theLastTryIsBoundedHoweverFastThePeerReads() throws Exception {
        Path large = folder.resolve("large");
        try (var file = new RandomAccessFile(large.toFile(), "rw")) {
            file.setLength(1000L * MIB);
        }
        Probe accepted = probe().whenOpen(connection -> {
            connection.writeFile(FileChannel.open(large), 0, 1000L * MIB);
            connection.close();
        });
        Listener listener = listen(started(), server().writeRate(RateLimit.perConnection(1000, 1000)), accepted);
        Socket socket = tcp(dial(listener));
        Connection connection = accepted.opened.get();

        var stopped = listener.stop(Duration.ZERO);
        assertThrows(IOException.class, () -> socket.getInputStream().transferTo(OutputStream.nullOutputStream()));

        stopped.get();
        assertTrue(connection.bytesSent() < 10 * MIB, connection.bytesSent() + " bytes");
    }

    @Test
    void aWriteThatTls12RefusesSparesTheReplyBeforeIt() throws Exception {
        assumeFalse(hasHalfClose(), "only TLS 1.2 refuses a write after the peer's end");
        EventBase base = started();
        Probe accepted = probe().whenData(connection -> {
                    connection.input().skip(1);
                    connection.write(REPLY);
                })
                .whenEnd(connection -> {
                    connection.write(new byte[1]);
                    connection.close();
                });
        Probe outgoing = deaf();
        Connection client = Connection.connect(
                base,
                listen(base, roomy(), accepted).address(),
                client().socketOption(StandardSocketOptions.SO_RCVBUF, 16 << 10),
                outgoing);
        client.write(new byte[1]);
        client.shutdownOutput();
        accepted.ended.get();
        base.delay(Duration.ZERO).get();

        client.resumeReading();

        assertNotNull(outgoing.closed.get());
        assertArrayEquals(REPLY, outgoing.received.toByteArray());
        assertCause(accepted, IOException.class, "both directions");
    }
}
