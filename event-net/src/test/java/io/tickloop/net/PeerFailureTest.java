package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.tickloop.EventBase;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What has been received is delivered before a failure of the peer is reported. */
class PeerFailureTest extends NetTest {
    private final Probe accepted = probe();
    private final Probe outgoing = probe();
    private final Probe back = probe();

    /** Serves one client with four bytes, and closes with the upload unread, which resets. */
    private SocketAddress hastyServer() throws IOException {
        var door = closeLater(new ServerSocket(0, 1, ANY_PORT.getAddress()));
        var server = inBackground(() -> {
            try (Socket plain = door.accept()) {
                plain.setTcpNoDelay(true);
                Socket socket = isPlain() ? plain : secureAsServer(plain);
                socket.getInputStream().read();
                socket.getOutputStream().write(bytes("413\n"));
                plain.setSoLinger(true, 0);
            }
            return true;
        });
        closeLater(server::get);
        return door.getLocalSocketAddress();
    }

    @Test
    void anEarlyAnswerComesBeforeTheCause() throws Exception {
        EventBase base = started();
        for (int round = 0; round < (isPlain() ? 10 : 3); round++) {
            Probe client = probe();
            Connection.connect(base, hastyServer(), client(), client).write(new byte[8 * MIB]);

            assertInstanceOf(IOException.class, client.closed.get());
            assertEquals("413\n", client.text());
            assertFalse(client.ended.isDone());
        }
    }

    @Test
    void anEarlyAnswerPassesAProxy() throws Exception {
        EventBase base = started();
        for (int round = 0; round < (isPlain() ? 10 : 3); round++) {
            SocketAddress origin = hastyServer();
            Listener proxy = listen(base, server(), probe().whenOpen(front -> {
                Connection upstream = Connection.connect(base, origin, client(), probe());
                front.pipeTo(upstream);
                upstream.pipeTo(front);
            }));
            Probe client = probe();
            Connection.connect(base, proxy.address(), client(), client).write(new byte[15 * MIB]);

            assertNotNull(client.closed.get());
            assertEquals("413\n", client.text());
        }
    }

    /** The peer sends a request, reads none of a large reply, and aborts. */
    private void abortAfterRequest(EventBase base) throws IOException {
        Connection connection = pair(base, accepted, deaf());
        base.schedule(seconds(1), () -> connection.write(bytes("last words")));
        base.schedule(seconds(2), connection::abort);
    }

    @Test
    void aFailureEndsHoldingBack() throws Exception {
        EventBase base = virtual();
        accepted.whenOpen(connection -> connection.write(new byte[MIB]));
        abortAfterRequest(base);

        base.run();

        assertEquals("last words", accepted.text());
        assertInstanceOf(IOException.class, accepted.closed.get());
        assertClosedAt(seconds(2), accepted);
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 100})
    void aPauseDelaysAFailureByTheCloseTimeoutAtMost(int resumeAt) throws Exception {
        EventBase base = virtual();
        accepted.whenOpen(connection -> {
            connection.pauseReading();
            connection.write(new byte[MIB]);
            base.schedule(seconds(resumeAt), connection::resumeReading);
        });
        abortAfterRequest(base);

        base.run();

        assertEquals(resumeAt == 4 ? "last words" : "", accepted.text());
        assertInstanceOf(IOException.class, accepted.closed.get());
        assertClosedAt(seconds(Math.min(resumeAt, 7)), accepted);
    }

    @Test
    void aHandlerThatPausesForEachByteGetsThemAll() throws Exception {
        EventBase base = virtual();
        accepted.whenOpen(connection -> connection.write(new byte[MIB])).whenData(connection -> {
            accepted.received.write(connection.input().readByte());
            connection.pauseReading();
            base.schedule(seconds(3), connection::resumeReading);
        });
        abortAfterRequest(base);

        base.run();

        assertEquals("last words", accepted.text());
        assertNotNull(accepted.closed.get());
    }

    @Test
    void aPauseWithNothingToDeliverDelaysNothing() throws Exception {
        EventBase base = virtual();
        accepted.whenOpen(connection -> {
            connection.pauseReading();
            connection.write(new byte[MIB]);
        });
        base.schedule(seconds(2), pair(base, accepted, deaf())::abort);

        base.run();

        assertClosedAt(seconds(2), accepted);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStreamWithoutCloseNotifyIsPipedWholeAndThenReset(boolean twoLoops) throws Exception {
        assumeFalse(isPlain(), "only TLS has close_notify");
        EventBase base = started();
        EventBase upstreamBase = twoLoops ? started() : base;
        var door = closeLater(new ServerSocket());
        door.setReceiveBufferSize(16 << 10);
        door.bind(ANY_PORT);
        Socket client = dial(listen(base, server(), accepted.whenOpen(front -> {
            Connection upstream =
                    Connection.connect(upstreamBase, door.getLocalSocketAddress(), ConnectionOptions.defaults(), back);
            front.pipeTo(upstream);
            upstream.pipeTo(front);
        })));
        Socket slow = closeLater(door.accept());
        var upload = inBackground(() -> {
            client.getOutputStream().write(noise(MIB));
            tcp(client).shutdownOutput();
            return true;
        });

        // It reads only as much as the failure needs to be found, and the rest after that.
        Connection front = accepted.opened.get();
        Reading got = Reading.toTheEnd(slow.getInputStream(), 4096, total -> {
            if (front.bytesReceived() == MIB) {
                accepted.closed.get();
            }
        });

        assertTrue(upload.get());
        assertArrayEquals(noise(MIB), got.bytes());
        assertInstanceOf(SocketException.class, got.failure());
        assertCause(accepted, SSLException.class, "close_notify");
        assertSame(accepted.closed.get(), back.closed.get().getCause());
    }

    @Test
    void aReplyIsSentWholeToAPeerThatHasEndedWithoutCloseNotify() throws Exception {
        assumeFalse(isPlain(), "only TLS has close_notify");
        Socket socket = dial(listen(started(), server().holdBack(false), accepted.whenData(connection -> {
            accepted.collect(connection);
            connection.write(noise(6 * MIB));
        })));
        socket.getOutputStream().write(1);
        tcp(socket).shutdownOutput();

        Reading got = Reading.toTheEnd(socket.getInputStream());

        assertArrayEquals(noise(6 * MIB), got.bytes());
        assertNotNull(got.failure());
        assertCause(accepted, SSLException.class, "close_notify");
    }

    /** The origin reads only once all its own output has gone, so it would wait for a proxy that waits for it. */
    @Test
    void aFailedSourcesDestinationIsReadWhileItDrains() throws Exception {
        EventBase base = virtual();
        Probe origin = probe().whenOpen(connection -> connection.write(new byte[4 * MIB]));
        SocketAddress address = listenOnce(base, server(), origin);
        accepted.whenOpen(front -> {
            Connection upstream = Connection.connect(
                    base, address, client().socketOption(StandardSocketOptions.SO_SNDBUF, 4096), back);
            front.pipeTo(upstream);
            upstream.pipeTo(front);
        });
        Connection client = pair(base, accepted, outgoing.whenOpen(Connection::pauseReading));
        base.schedule(seconds(1), () -> client.write(noise(100_000)));
        base.schedule(seconds(2), client::abort);

        base.run();

        assertArrayEquals(noise(100_000), origin.received.toByteArray());
        assertNotNull(back.closed.get());
        assertClosedAt(seconds(2), back);
    }

    @Test
    void aFailureOfAPipesDestinationSparesWhatTheSourceHasWritten() throws Exception {
        EventBase base = virtual();
        Probe sink = deaf();
        Connection destination = pair(base, sink, back);
        accepted.whenOpen(connection -> {
            connection.write(noise(MIB));
            connection.pipeTo(destination);
        });
        Connection client = pair(base, accepted, outgoing.whenOpen(Connection::pauseReading));
        client.write(new byte[MIB]);
        base.schedule(seconds(1), () -> sink.opened.join().abort());
        base.schedule(seconds(9), client::resumeReading);

        base.run();

        assertArrayEquals(noise(MIB), outgoing.received.toByteArray());
        assertSame(back.closed.get(), accepted.closed.get().getCause());
    }
}
