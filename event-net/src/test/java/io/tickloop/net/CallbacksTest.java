package io.tickloop.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallbacksTest extends NetTest {
    @Test
    void theyComeInOrderOnBothEnds() throws Exception {
        EventBase base = virtual();
        Probe accepted = echo();
        Probe outgoing = probe();
        Connection connection = pair(base, accepted, outgoing);
        assertNull(connection.remoteAddress());
        assertTrue(connection.write(bytes("hello")));
        connection.shutdownOutput();
        assertEquals(List.of(), outgoing.calls);
        base.run();
        assertEquals("hello", outgoing.text());
        for (Probe probe : List.of(accepted, outgoing)) {
            assertEquals(List.of("open", "data", "end", "close"), probe.calls);
            assertNull(probe.closed.get());
        }
        assertEquals(
                List.of(5L, 5L, 0L),
                List.of(connection.bytesSent(), connection.bytesReceived(), connection.bytesQueued()));
        assertEquals(accepted.opened.get().localAddress(), connection.remoteAddress());
        assertEquals(Duration.ZERO, clock.elapsed());
    }

    @ParameterizedTest
    @ValueSource(strings = {"open", "data", "end", "writable"})
    void whatAHandlerThrowsClosesThatConnectionAlone(String callback) throws Exception {
        EventBase base = virtual();
        var thrown = new Exception("broken");
        Probe.Action throwing = connection -> {
            throw thrown;
        };
        Probe broken = probe();
        switch (callback) {
            case "open" -> broken.whenOpen(throwing);
            case "data" -> broken.whenData(throwing);
            case "end" -> broken.whenEnd(throwing);
            default ->
                broken.whenOpen(connection -> connection.write(noise(MIB))).whenWritable(throwing);
        }
        Probe bystander = probe();
        Connection doomed = pair(base, broken, probe());
        doomed.write(bytes("x"));
        doomed.shutdownOutput();
        Connection other = pair(base, echo(), bystander);
        runFor(base, seconds(1));
        other.write(bytes("alive"));
        runFor(base, seconds(1));
        assertSame(thrown, broken.closed.get());
        assertSame(thrown, errors.poll());
        assertEquals("alive", bystander.text());
    }

    @Test
    void whatOnCloseThrowsIsReportedAlsoAsTheBaseCloses() throws Exception {
        EventBase base = virtual();
        ConnectionHandler throwing = new ConnectionHandler() {
            @Override
            public void onData(Connection connection) {}

            @Override
            public void onClose(Connection connection, Throwable cause) throws IOException {
                throw new IOException("in onClose");
            }
        };
        pair(base, throwing, throwing);
        runFor(base, seconds(1));
        base.close();
        Throwable first = errors.remove();
        assertEquals("in onClose", first.getMessage());
        assertEquals(1, first.getSuppressed().length);
    }

    @Test
    void byDefaultAFailedOutgoingConnectionIsReportedButNotAnAbort() throws Exception {
        EventBase base = virtual();
        Connection.connect(base, unixAddress(), client(), connection -> {});
        Connection.connect(base, unixAddress(), client(), connection -> {}).abort();
        base.run();
        assertInstanceOf(ConnectException.class, errors.poll());
    }

    @Test
    void byDefaultAClientsResetIsNotReported() throws Exception {
        EventBase base = started();
        Listener listener = listen(base, server(), connection -> connection.write(connection.input()));
        Socket socket = dial(listener);
        assertEchoes(socket);
        reset(socket);
        listener.stop(seconds(30)).get();
        base.close();
        assertEquals(List.of(), List.copyOf(errors));
    }

    @Test
    void whatOnDataLeavesStays() throws Exception {
        EventBase base = virtual();
        List<String> lines = new ArrayList<>();
        Connection connection = pair(
                base, probe().whenData(accepted -> lines.add(accepted.input().readLine(UTF_8))), probe());
        for (String piece : List.of("one", "\r", "\ntw", "o\n")) {
            connection.write(bytes(piece));
            runFor(base, seconds(1));
        }
        assertEquals(Arrays.asList(null, null, "one", "two"), lines);
    }

    @Test
    void resumingOffersBufferedBytesWithoutNewTraffic() throws Exception {
        EventBase base = virtual();
        List<String> lines = new ArrayList<>();
        Probe accepted = probe().whenData(connection -> {
            lines.add(clock.elapsed().toSeconds() + " " + connection.input().readLine(UTF_8));
            connection.pauseReading();
            base.schedule(seconds(1), connection::resumeReading);
        });
        Connection connection = pair(base, accepted, probe());
        connection.write(bytes("a\nb\nc\n"));
        connection.shutdownOutput();
        base.run();
        assertEquals(List.of("0 a", "1 b", "2 c"), lines);
        assertClosedAt(seconds(3), accepted);
    }

    @Test
    void aHandlerThatAlwaysPausesStillGetsTheRestOfItsMessage() throws Exception {
        EventBase base = virtual();
        Probe accepted = probe().whenData(connection -> {
            connection.pauseReading();
            base.schedule(seconds(1), connection::resumeReading);
            if (connection.input().available() == MIB) {
                connection.close();
            }
        });
        pair(base, accepted, probe()).write(noise(MIB));
        runFor(base, seconds(100));
        assertNull(accepted.closed.getNow(new AssertionError("stalled")));
    }

    @Test
    void pausingAndResumingInOnDataDoesNotSpin() throws Exception {
        EventBase base = virtual();
        Probe accepted = probe().whenData(connection -> {
            connection.pauseReading();
            connection.input().readLine(UTF_8);
            connection.resumeReading();
        });
        pair(base, accepted, probe()).write(bytes("a\nb\nrest"));
        runFor(base, seconds(1));
        assertEquals(List.of("open", "data", "data", "data"), accepted.calls);
    }

    @Test
    void aPeerThatSendsAndClosesWhileWeArePausedLosesNothing() throws Exception {
        EventBase base = started();
        Probe accepted = deaf();
        Socket socket = dial(listen(base, server().socketOption(StandardSocketOptions.SO_RCVBUF, 2 * MIB), accepted));
        var sender = inBackground(() -> {
            socket.getOutputStream().write(noise(1_000_000));
            socket.close();
            return true;
        });
        Connection connection = accepted.opened.get();
        try {
            sender.get(200, TimeUnit.MILLISECONDS);
        } catch (TimeoutException ignored) {
            // This kernel's buffers hold less, and the rest follows the resume.
        }
        assertEquals(List.of("open"), onLoop(base, () -> List.copyOf(accepted.calls)));
        connection.resumeReading();
        assertNull(accepted.closed.get());
        assertTrue(accepted.ended.isDone());
        assertArrayEquals(noise(1_000_000), accepted.received.toByteArray());
    }

    @Test
    void writingGoesOnAfterThePeersEndUntilOursClosesTheConnection() throws Exception {
        assumeHalfClose();
        Probe accepted = probe().whenEnd(connection -> {});
        Socket socket = dial(listen(started(), server(), accepted));
        socket.shutdownOutput();
        Connection connection = accepted.ended.get();
        assertTrue(connection.write(bytes("late")));
        connection.shutdownOutput();
        assertArrayEquals(bytes("late"), socket.getInputStream().readAllBytes());
        assertNull(accepted.closed.get());
    }

    @Test
    void aBusyConnectionStarvesNeitherOthersNorTimers() throws Exception {
        EventBase base = started();
        byte[] block = new byte[64 << 10];
        Probe.Action flood = connection -> connection.write(block);
        Probe sink = probe().whenData(
                        connection -> connection.input().skip(connection.input().available()));
        pair(base, sink, probe().whenOpen(flood).whenWritable(flood));
        sink.opened.get();
        assertEchoes(dial(listen(base, server(), echo())));
        var fired = new CountDownLatch(1);
        base.schedule(Duration.ofMillis(1), fired::countDown);
        fired.await();
        assertFalse(sink.closed.isDone());
    }
}
