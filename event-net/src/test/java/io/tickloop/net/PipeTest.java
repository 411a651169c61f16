package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketAddress;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PipeTest extends NetTest {
    private final Probe front = probe();
    private final Probe back = probe();

    /** Opens a proxy for one client, whose upstream connection may be on another base. */
    private Listener proxy(EventBase base, EventBase upstreamBase, SocketAddress target) throws IOException {
        return listen(base, server(), front.whenOpen(connection -> {
            Connection upstream = Connection.connect(upstreamBase, target, client(), back);
            connection.pipeTo(upstream);
            upstream.pipeTo(connection);
        }));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aProxyCarriesBothDirectionsAndTheirEnds(boolean twoLoops) throws Exception {
        assumeHalfClose();
        EventBase base = started();
        Socket socket = dial(proxy(
                base,
                twoLoops ? started() : base,
                listen(base, server(), echo()).address()));
        var reply = inBackground(() -> socket.getInputStream().readAllBytes());
        socket.getOutputStream().write(noise(bulk(6 * MIB)));
        socket.shutdownOutput();
        assertArrayEquals(noise(bulk(6 * MIB)), reply.get());
        for (Probe side : List.of(front, back)) {
            assertNull(side.closed.get());
            assertFalse(side.calls.contains("data") || side.calls.contains("end"));
        }
    }

    @Test
    void aResetOnOneSideResetsTheOther() throws Exception {
        EventBase base = started();
        Probe origin = echo();
        Socket socket = dial(proxy(base, base, listen(base, server(), origin).address()));
        assertEchoes(socket);
        origin.opened.get().abort();
        assertReset(socket);
        assertNotNull(front.closed.get());
        assertNotNull(back.closed.get());
    }

    @Test
    void aClosingBaseDoesNotMakeAPipedStreamLookComplete() throws Exception {
        EventBase base = started();
        Socket socket =
                dial(proxy(base, base, listen(started(), server(), echo()).address()));
        assertEchoes(socket);
        base.close();
        assertReset(socket);
    }

    @Test
    void bufferedInputAndAnEndThatHasComeArePipedToo() throws Exception {
        EventBase base = virtual();
        Probe sink = probe();
        Connection destination = pair(base, sink, back);
        Connection sender = pair(
                base, front.whenData(connection -> {}).whenEnd(connection -> connection.pipeTo(destination)), probe());
        sender.write(bytes("early"));
        sender.shutdownOutput();
        base.run();
        assertEquals("early", sink.text());
        assertNull(front.closed.get());
        assertThrows(IllegalStateException.class, () -> front.opened.get().pipeTo(destination));
    }

    @Test
    void onlyTheDestinationHoldsTheSourceBack() throws Exception {
        EventBase base = virtual();
        Probe sink = deaf();
        Connection destination = pair(base, sink, back);
        front.whenOpen(connection -> {
            connection.write(new byte[MIB]);
            connection.pipeTo(destination);
        });
        pair(base, front, deaf()).write(noise(bulk(4 * MIB)));
        runFor(base, seconds(1));
        assertTrue(destination.bytesQueued() <= 128 << 10);
        assertTrue(front.opened.get().bytesReceived() < MIB);
        sink.opened.get().resumeReading();
        runFor(base, seconds(1));
        assertFalse(front.opened.get().isWritable());
        assertArrayEquals(noise(bulk(4 * MIB)), sink.received.toByteArray());
    }

    @Test
    void aDestinationThatFailsAbortsItsHeldBackSource() throws Exception {
        EventBase base = virtual();
        Connection destination = pair(base, deaf(), back);
        pair(
                        base,
                        server(),
                        front.whenOpen(connection -> connection.pipeTo(destination)),
                        client().writeTimeout(seconds(600)),
                        probe())
                .write(new byte[4 * MIB]);
        runFor(base, seconds(100));
        assertClosedAt(seconds(60), front);
        assertSame(back.closed.get(), front.closed.get().getCause());
    }

    @Test
    void aSourceThatFailsAbortsItsDestination() throws Exception {
        EventBase base = virtual();
        Connection destination = pair(base, probe(), back);
        pair(
                base,
                server().readTimeout(seconds(3)),
                front.whenOpen(connection -> connection.pipeTo(destination)),
                client(),
                probe());
        base.run();
        assertSame(front.closed.get(), back.closed.get().getCause());
    }

    @Test
    void closingTheDestinationFromTheSourcesCallbackClosesBothOnce() throws Exception {
        EventBase base = virtual();
        Connection destination = pair(base, probe(), back);
        pair(
                base,
                front.whenOpen(connection -> {
                            connection.pipeTo(destination);
                            destination.pipeTo(connection);
                            connection.write(new byte[MIB]);
                        })
                        .whenWritable(connection -> destination.close()),
                probe());
        base.run();
        assertEquals(List.of("open", "writable", "close"), front.calls);
        assertEquals(List.of("open", "close"), back.calls);
        assertNull(front.closed.get());
        assertNull(back.closed.get());
    }
}
