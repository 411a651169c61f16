package io.tickloop.net;

import static java.net.StandardProtocolFamily.UNIX;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens when only the peer has ended: the default {@code onEnd}, and the timeouts of pipes. */
class HalfCloseTest extends NetTest {
    private final Probe front = probe().withDefaultEnd();
    private final Probe back = probe();
    private final Probe origin = probe().whenEnd(connection -> {});
    private final Probe outgoing = probe();

    private Connection throughProxy(EventBase base, ConnectionOptions forFront, ConnectionOptions forBack)
            throws IOException {
        SocketAddress address = listenOnce(base, server(), origin);
        front.whenOpen(connection -> {
            Connection upstream = Connection.connect(base, address, forBack, back);
            connection.pipeTo(upstream);
            upstream.pipeTo(connection);
        });
        return pair(base, forFront, front, client(), outgoing);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theDefaultWaitsForOnWritable(boolean holdBack) throws Exception {
        assumeHalfClose();
        EventBase base = virtual();
        Probe.Action stream = streaming(noise(2 * MIB));
        pair(base, server().holdBack(holdBack), front.whenOpen(stream).whenWritable(stream), client(), outgoing)
                .shutdownOutput();

        base.run();

        assertArrayEquals(noise(2 * MIB), outgoing.received.toByteArray());
        assertNull(front.closed.get());
    }

    @Test
    void theDefaultWaitsForTheLastPipeThatFeedsIt() throws Exception {
        assumeHalfClose();
        EventBase base = virtual();
        front.whenOpen(connection -> {
            for (int second = 1; second <= 2; second++) {
                Connection feeder = pair(base, probe().whenOpen(source -> source.pipeTo(connection)), probe());
                byte[] text = bytes("part " + second + ";");
                base.schedule(seconds(second), () -> {
                    feeder.write(text);
                    feeder.close();
                });
            }
        });
        base.schedule(Duration.ofMillis(1), pair(base, front, outgoing)::shutdownOutput);

        base.run();

        assertEquals("part 1;part 2;", outgoing.text());
        assertNull(front.closed.get());
        assertClosedAt(seconds(2), front);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void pipelinedLinesAreAllAnsweredInBoundedMemory(boolean holdBack) throws Exception {
        assumeHalfClose();
        EventBase base = virtual();
        int lines = bulk(4000);
        front.whenData(connection -> {
            while (connection.isWritable() && connection.input().readLine(UTF_8) != null) {
                connection.write(new byte[10_000]);
                assertTrue(connection.bytesQueued() < 80_000);
            }
        });
        outgoing.whenData(
                connection -> connection.input().skip(connection.input().available()));
        Connection connection = pair(base, server().holdBack(holdBack), front, client(), outgoing);
        connection.write(bytes("get\n".repeat(lines)));
        connection.shutdownOutput();

        base.run();

        assertEquals(lines * 10_000L, connection.bytesReceived());
        assertNull(front.closed.get());
    }

    @Test
    void unreadInputGivesAnOrderlyCloseWithACause() throws Exception {
        EventBase base = virtual();
        front.whenData(connection -> {
            for (String line; (line = connection.input().readLine(UTF_8)) != null; ) {
                connection.write(bytes(line + "\n"));
            }
        });
        Connection connection = pair(base, front, outgoing);
        connection.write(bytes("first\nlast"));
        connection.shutdownOutput();

        base.run();

        assertCause(front, IOException.class, "4 bytes");
        assertEquals("first\n", outgoing.text());
        assertEquals(List.of("open", "data", "end", "close"), outgoing.calls);
        assertNull(outgoing.closed.get());
    }

    @Test
    void unreadInputIsNotLoggedAndAbortsNoPipe() throws Exception {
        assumeHalfClose();
        EventBase base = virtual();
        Probe saysHalfALine = probe().whenEnd(connection -> {}).whenOpen(connection -> {
            connection.write(bytes("half"));
            connection.shutdownOutput();
        });
        Connection destination = pair(base, saysHalfALine, connection -> {});
        Connection client = pair(base, front.whenOpen(source -> source.pipeTo(destination)), outgoing);
        client.write(bytes("all"));
        client.shutdownOutput();

        base.run();

        assertEquals("all", saysHalfALine.text());
        assertNull(front.closed.get());
        assertEquals(List.of(), List.copyOf(errors));
    }

    @Test
    void inputThatHasNowhereToGoGivesACause() throws Exception {
        EventBase base = virtual();
        Connection client = throughProxy(base, server(), client());
        base.schedule(seconds(1), () -> back.opened.join().shutdownOutput());
        base.schedule(seconds(2), () -> client.write(bytes("more")));

        runFor(base, seconds(3));

        assertCause(front, IOException.class, "shut down");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void bytesInEitherDirectionRestartAProxysReadTimeouts(boolean download) throws Exception {
        EventBase base = virtual();
        Connection client = throughProxy(base, server().readTimeout(seconds(3)), client().readTimeout(seconds(3)));
        for (int second = 1; second <= 20; second++) {
            base.schedule(seconds(second), () -> (download ? origin.opened.join() : client).write(new byte[1000]));
        }

        runFor(base, seconds(100));

        assertEquals(20_000, (download ? outgoing : origin).received.size());
        assertClosedAt(seconds(23), front);
        assertCause(front, IOException.class, "readTimeout");
    }

    @Test
    void aHalfClosedProxyFailsAfterTenSilentMinutes() throws Exception {
        assumeHalfClose();
        EventBase base = virtual();
        throughProxy(base, server(), client()).shutdownOutput();
        base.schedule(seconds(500), () -> origin.opened.join().write(bytes("x")));
        base.schedule(seconds(600), () -> back.opened.join().pauseReading());
        base.schedule(seconds(2600), () -> back.opened.join().resumeReading());

        runFor(base, seconds(10_000));

        assertClosedAt(seconds(500 + 2000 + 600), back);
        assertCause(back, SocketTimeoutException.class, "halfClosedTimeout", "600 s");
        assertSame(back.closed.get(), front.closed.get().getCause());
    }

    @Test
    void aByteThatTheLoopHasNotYetHeardOfSavesAHalfClosedPipe() throws Exception {
        assumeHalfClose();
        EventBase base = virtual();
        ServerSocketChannel door = closeLater(ServerSocketChannel.open(UNIX)).bind(unixAddress());
        ConnectionOptions options = ConnectionOptions.defaults().halfClosedTimeout(seconds(9));
        Connection upstream = Connection.connect(base, door.getLocalAddress(), options, back);
        front.whenOpen(connection -> {
            connection.pipeTo(upstream);
            upstream.pipeTo(connection);
        });
        pair(base, front, outgoing).shutdownOutput();
        runFor(base, seconds(1));
        SocketChannel peer = closeLater(door.accept());
        // After the stall both timers are due in one turn, so no poll comes between the byte and the timeout.
        base.newTimer((event, ready) -> peer.write(ByteBuffer.wrap(bytes("x")))).add(seconds(7));
        base.schedule(seconds(1), () -> clock.advance(seconds(10)));

        runFor(base, seconds(15));

        assertEquals("x", outgoing.text());
        assertFalse(back.closed.isDone());
    }

    @Test
    void aSilentFeederOfAPeerThatHasEndedFailsToo() throws Exception {
        assumeHalfClose();
        EventBase base = virtual();
        ConnectionOptions options = client().halfClosedTimeout(seconds(9));
        front.whenOpen(connection -> pair(base, server(), origin, options, back).pipeTo(connection));
        base.schedule(seconds(1), pair(base, front, outgoing)::shutdownOutput);

        runFor(base, seconds(100));

        assertClosedAt(seconds(10), front);
        assertCause(back, SocketTimeoutException.class, "halfClosedTimeout");
    }

    @Test
    void aConnectionInNoPipeMayStayHalfClosed() throws Exception {
        assumeHalfClose();
        EventBase base = virtual();
        pair(base, origin, outgoing).shutdownOutput();

        runFor(base, seconds(10_000));

        assertFalse(origin.closed.isDone() || outgoing.closed.isDone());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDestinationThatHasClosedInOrderDoesNotCutItsSourcesOutput(boolean fedByAPipe) throws Exception {
        assumeHalfClose();
        EventBase base = virtual();
        Connection sink = pair(base, probe(), back);
        Probe.Action stream = fedByAPipe ? connection -> {} : streaming(noise(MIB));
        front.whenWritable(stream).whenOpen(connection -> {
            connection.pipeTo(sink);
            stream.run(connection);
            if (fedByAPipe) {
                pair(base, origin, probe()).pipeTo(connection);
                base.schedule(seconds(2), () -> {
                    origin.opened.join().write(noise(MIB));
                    origin.opened.join().close();
                });
            }
        });
        Connection client =
                pair(base, server().holdBack(false), front, client(), outgoing.whenOpen(Connection::pauseReading));
        base.schedule(seconds(1), client::shutdownOutput);
        base.schedule(seconds(3), client::resumeReading);

        base.run();

        assertClosedAt(seconds(1), back);
        assertArrayEquals(noise(MIB), outgoing.received.toByteArray());
        assertNull(front.closed.get());
    }

    @Test
    void aPipeFromASourceThatHasLostItsInputFailsItsDestination() throws Exception {
        EventBase base = virtual();
        Connection client = pair(base, front.whenData(connection -> {}), outgoing);
        client.write(bytes("never piped"));
        client.shutdownOutput();
        Connection destination = pair(base, probe(), back);
        runFor(base, seconds(1));

        front.opened.get().pipeTo(destination);
        base.run();

        assertSame(front.closed.get(), back.closed.get().getCause());
    }

    @Test
    void aProxyDoesNotTimeOutWhileItsOtherSideIsStillSending() throws Exception {
        EventBase base = virtual();
        origin.whenOpen(connection -> connection.write(noise(50_000)));
        ConnectionOptions throttled = server().writeRate(RateLimit.perConnection(5_000, 1000));
        throughProxy(base, throttled.readTimeout(seconds(2)), client().readTimeout(seconds(2)));

        runFor(base, seconds(9));
        assertFalse(back.closed.isDone());
        runFor(base, seconds(9));

        assertArrayEquals(noise(50_000), outgoing.received.toByteArray());
    }
}
