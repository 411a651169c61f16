package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tickloop.EventBase;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Records, and the ways in which a TLS stream ends. */
class TlsStreamTest extends TlsTest {
    private static final Wire WITHOUT_END = new Wire() {
        @Override
        public void carry(Connection from, Connection to) {
            to.write(from.input());
        }

        @Override
        public void end(Connection to) {}
    };

    private final Probe accepted = probe();
    private final Probe outgoing = probe();

    @Test
    void severalRecordsInOneReadAreAllDelivered() throws Exception {
        EventBase base = virtual();
        Connection connection = pair(base, accepted.whenOpen(Connection::pauseReading), outgoing);
        for (String piece : List.of("", "a", "b", "c")) {
            connection.write(bytes(piece));
            runFor(base, seconds(1));
        }
        accepted.opened.get().resumeReading();
        runFor(base, seconds(1));
        assertEquals("abc", accepted.text());
        assertEquals(List.of("open", "data"), accepted.calls);
    }

    @Test
    void recordsMayBeSplitAtEveryByte() throws Exception {
        EventBase base = virtual();
        Wire dripping = (from, to) -> {
            to.write(from.input().readBytes(1));
            from.pauseReading();
            base.schedule(Duration.ofNanos(1000), from::resumeReading);
        };
        Connection connection = relayed(base, echo(), dripping, dripping, outgoing);
        connection.write(noise(300));
        connection.shutdownOutput();
        base.run();
        assertArrayEquals(noise(300), outgoing.received.toByteArray());
        assertNull(outgoing.closed.get());
    }

    @Test
    void plaintextThatIsLeftAtAPauseComesWithoutNewTraffic() throws Exception {
        EventBase base = virtual();
        accepted.whenData(connection -> {
            accepted.collect(connection);
            connection.pauseReading();
            base.schedule(seconds(1), connection::resumeReading);
        });
        // The burst makes each read take only a part of a record.
        pair(base, server().readRate(RateLimit.perConnection(1000, 1000)), accepted, client(), outgoing)
                .write(noise(40_000));
        runFor(base, seconds(100));
        assertArrayEquals(noise(40_000), accepted.received.toByteArray());
    }

    @Test
    void aClientThatOnlyWritesAndClosesCausesNoReset() throws Exception {
        EventBase base = started();
        Connection connection = Connection.connect(
                base,
                listen(base, server(), accepted).address(),
                client(),
                outgoing.whenOpen(Connection::pauseReading));
        connection.write(noise(300_000));
        connection.close();
        assertNull(outgoing.closed.get());
        assertNull(accepted.closed.get());
        assertArrayEquals(noise(300_000), accepted.received.toByteArray());
    }

    @Test
    void aClientThatIsGoneBeforeOurTicketLosesNothing() throws Exception {
        EventBase base = virtual();
        List<Runnable> tasks = new ArrayList<>();
        ConnectionOptions slow = server().executor(tasks::add).handshakeTimeout(ConnectionOptions.NO_TIMEOUT);
        ConnectionOptions hasty = client().closeTimeout(Duration.ofMillis(1)).tls(Pki.context(Pki.SERVER));
        // A client's certificate gives the server a last task, for which a client of TLS 1.3 does not wait.
        slow = slow.tlsParameters(tls -> {
            setProtocol(tls);
            tls.setNeedClientAuth(true);
        });
        Connection connection = pair(base, slow, accepted, hasty, outgoing);
        connection.write(bytes("goodbye"));
        connection.close();
        for (int i = 0; i < 10; i++) {
            runFor(base, seconds(1));
            if (!tasks.isEmpty()) {
                tasks.remove(0).run();
            }
        }
        assertEquals("goodbye", accepted.text());
        assertNull(accepted.closed.get());
    }

    @Test
    void tinySocketBuffersCauseNoDeadlock() throws Exception {
        EventBase base = virtual();
        var large = Pki.forLocalhost();
        for (int i = 0; i < 250; i++) {
            large.addSanDnsName("a-name-that-makes-the-handshake-large-" + i + ".test");
        }
        SSLContext context = Pki.context(Pki.issue(large));
        Probe.Action send = connection -> connection.write(noise(200_000));
        pair(
                base,
                server(tls -> tls.setNeedClientAuth(true))
                        .tls(context)
                        .socketOption(StandardSocketOptions.SO_SNDBUF, 1),
                accepted.whenOpen(send),
                client().tls(context).socketOption(StandardSocketOptions.SO_SNDBUF, 1),
                outgoing.whenOpen(send));
        runFor(base, seconds(1));
        assertNull(outgoing.closed.getNow(null));
        assertNull(accepted.closed.getNow(null));
        assertArrayEquals(noise(200_000), accepted.received.toByteArray());
        assertArrayEquals(noise(200_000), outgoing.received.toByteArray());
    }

    @Test
    void aKeyUpdateGoesOnButARenegotiationIsRefused() throws Exception {
        Probe echo = echo();
        var socket = (SSLSocket) dial(listen(started(), server(), echo));
        assertEchoes(socket);
        if (protocol.equals(Variants.TLS_13)) {
            for (int i = 0; i < 3; i++) {
                socket.startHandshake();
                assertEchoes(socket);
            }
        } else {
            assertThrows(IOException.class, () -> {
                socket.startHandshake();
                assertEchoes(socket);
            });
            assertCause(echo, SSLHandshakeException.class, "renegotiate");
        }
    }

    @Test
    void answersToKeyUpdatesDoNotPileUpWithoutBound() throws Exception {
        assumeTrue(protocol.equals(Variants.TLS_13), "only TLS 1.3 has key updates");
        Listener listener = listen(started(), server().socketOption(StandardSocketOptions.SO_SNDBUF, 1), accepted);
        var plain = closeLater(new Socket());
        plain.setReceiveBufferSize(4096);
        plain.connect(listener.address());
        SSLSocket socket = secure(plain);
        assertThrows(IOException.class, () -> {
            for (int i = 0; i < 1_000_000; i++) {
                socket.startHandshake();
            }
        });
        assertCause(accepted, SSLException.class, "does not read");
    }

    @Test
    void aBurstOfKeyUpdatesLeavesTurnsForOtherWork() throws Exception {
        assumeTrue(protocol.equals(Variants.TLS_13), "only TLS 1.3 has key updates");
        EventBase base = started();
        var socket = (SSLSocket) dial(listen(base, server(), accepted.whenOpen(Connection::pauseReading)));
        Connection connection = accepted.opened.get();
        // Without this, each update would be a packet, and the kernel might hold some back.
        tcp(socket).setTcpNoDelay(false);
        socket.getOutputStream().write(1);
        for (int i = 0; i < 400; i++) {
            socket.startHandshake();
        }
        socket.getOutputStream().write(2);
        tcp(socket).setTcpNoDelay(true);
        var turnsBetweenBytes = new CompletableFuture<Integer>();
        base.execute(new Runnable() {
            int turns;

            @Override
            public void run() {
                connection.resumeReading();
                if (accepted.received.size() == 1) {
                    turns++;
                }
                if (accepted.received.size() == 2) {
                    turnsBetweenBytes.complete(turns);
                } else {
                    base.execute(this);
                }
            }
        });
        int turns = turnsBetweenBytes.get();
        assertTrue(turns >= 5, "other work had only " + turns + " turns");
    }

    @Test
    void aLargeMaximumPacketSizeDoesNoHarm() throws Exception {
        EventBase base = virtual();
        pair(
                        base,
                        server(tls -> tls.setMaximumPacketSize(MIB)),
                        echo(),
                        client().tlsParameters(tls -> tls.setMaximumPacketSize(64 << 10)),
                        outgoing)
                .write(noise(100_000));
        runFor(base, seconds(1));
        assertNull(outgoing.closed.getNow(null));
        assertArrayEquals(noise(100_000), outgoing.received.toByteArray());
    }

    @Test
    void closeNotifyWithoutFinIsTheEnd() throws Exception {
        EventBase base = virtual();
        Connection connection = relayed(base, accepted, WITHOUT_END, WITHOUT_END, outgoing);
        connection.write(bytes("all"));
        connection.shutdownOutput();
        runFor(base, seconds(1));
        assertEquals(List.of("open", "data", "end", "close"), accepted.calls);
        assertClosedAt(Duration.ZERO, outgoing);
        assertNull(outgoing.closed.get());
    }

    @Test
    void aPeerThatNeverAnswersOurCloseNotifyIsLeftAtTheDeadline() throws Exception {
        EventBase base = virtual();
        pair(base, deaf(), outgoing.whenOpen(Connection::close));
        runFor(base, seconds(100));
        assertClosedAt(seconds(5), outgoing);
        assertNull(outgoing.closed.get());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anEndWithoutCloseNotifyGivesTheDataAndThenACause(boolean required) throws Exception {
        Socket socket = dial(listen(started(), server().requireCloseNotify(required), accepted));
        socket.getOutputStream().write(bytes("part"));
        tcp(socket).shutdownOutput();
        if (required) {
            assertCause(accepted, SSLException.class, "close_notify", "requireCloseNotify");
        } else {
            assertNull(accepted.closed.get());
        }
        assertEquals("part", accepted.text());
        assertEquals(!required, accepted.ended.isDone());
    }

    @Test
    void anEndWithinARecordIsAlwaysAFailure() throws Exception {
        Socket socket = dial(listen(started(), server().requireCloseNotify(false), accepted));
        tcp(socket).getOutputStream().write(new byte[] {23, 3, 3, 0, 50, 1});
        tcp(socket).shutdownOutput();
        assertCause(accepted, SSLException.class, "middle of a TLS record");
    }

    @Test
    void afterOurCloseAnEndWithoutCloseNotifyIsNoError() throws Exception {
        accepted.whenOpen(connection -> {
            connection.write(noise(2 * MIB));
            connection.close();
        });
        Socket socket = dial(listen(started(), server(), accepted));
        tcp(socket).shutdownOutput();
        assertArrayEquals(noise(2 * MIB), socket.getInputStream().readNBytes(2 * MIB));
        assertNull(accepted.closed.get());
    }

    @Test
    void aReplyThatIsQueuedBeforeThePeersEndIsSentWhole() throws Exception {
        EventBase base = virtual();
        Connection connection = pair(
                base,
                server().holdBack(false).readTimeout(seconds(1)),
                accepted,
                client(),
                outgoing.whenOpen(Connection::pauseReading));
        connection.write(bytes("get"));
        connection.shutdownOutput();
        accepted.whenData(server -> {
            accepted.collect(server);
            server.write(noise(MIB));
        });
        base.schedule(seconds(10), connection::resumeReading);
        base.run();
        assertArrayEquals(noise(MIB), outgoing.received.toByteArray());
        assertNull(accepted.closed.get());
    }

    @Test
    void aWriteAfterThePeersEndArrivesOrFailsBothEnds() throws Exception {
        EventBase base = virtual();
        accepted.whenEnd(connection -> {
            connection.write(bytes("late"));
            connection.close();
        });
        pair(base, accepted, outgoing).shutdownOutput();
        base.run();
        if (hasHalfClose()) {
            assertEquals("late", outgoing.text());
            assertNull(accepted.closed.get());
        } else {
            assertCause(accepted, SSLException.class, "both directions");
            assertNotNull(outgoing.closed.get());
        }
    }

    @Test
    void anIdleConnectionHoldsNoBuffer() throws Exception {
        EventBase base = virtual();
        Probe echo = echo();
        Connection connection = pair(base, echo, outgoing);
        connection.write(noise(MIB));
        runFor(base, seconds(1));
        assertEquals(MIB, outgoing.received.size());
        for (Connection end : List.of(connection, echo.opened.get())) {
            Set<Object> parts = Collections.newSetFromMap(new IdentityHashMap<>());
            assertEquals(0, bufferBytes(end, parts));
            assertTrue(parts.stream().anyMatch(SSLEngine.class::isInstance), "the search missed the TLS layer");
        }
    }

    /** Adds up the buffers that a connection reaches, apart from those of its loop. */
    private static long bufferBytes(Object part, Set<Object> seen) throws IllegalAccessException {
        if (part == null || !seen.add(part)) {
            return 0;
        }
        if (part instanceof ByteBuffer buffer) {
            return buffer.capacity();
        }
        if (part instanceof byte[] array) {
            return array.length;
        }
        Class<?> type = part.getClass();
        long total = 0;
        if (type.getPackageName().startsWith("io.tickloop.net")
                && !type.getSimpleName().equals("Buffers")) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    total += bufferBytes(field.get(part), seen);
                }
            }
        }
        return total;
    }
}
