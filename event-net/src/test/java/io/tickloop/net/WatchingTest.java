package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.tickloop.EventBase;
import io.tickloop.net.ListenerStatistics.Failure;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLException;
import javax.net.ssl.StandardConstants;
import org.junit.jupiter.api.Test;

/** What an operator sees of a server: its statistics, its dump and its errors. */
class WatchingTest extends NetTest {
    /** Does what its input says, and keeps the defaults. */
    private static final ConnectionHandler OBEDIENT = connection -> {
        switch (connection.input().peekByte(0)) {
            case 'e' -> connection.write(connection.input());
            case 't' -> throw new IOException("told to");
            case 'a' -> connection.abort();
            case 'f' -> {
                connection.input().skip(1);
                connection.write(new byte[MIB]);
            }
            default -> {}
        }
    };

    private Connection send(EventBase base, Listener listener, String text) {
        Connection connection = Connection.connect(base, listener.address(), client(), deaf());
        connection.write(bytes(text));
        return connection;
    }

    @Test
    void statisticsCountEachWayToEnd() throws Exception {
        EventBase base = virtual();
        Listener listener = Listener.open(
                base, unixAddress(), server().readTimeout(seconds(10)).maxUnreadInput(5), () -> OBEDIENT);
        send(base, listener, "echo").close();
        send(base, listener, "throw");
        send(base, listener, "abort");
        send(base, listener, "longer");
        send(base, listener, "slow");
        base.schedule(seconds(1), send(base, listener, "f")::abort);
        Connection.connect(base, listener.address(), ConnectionOptions.defaults(), probe())
                .shutdownOutput();
        base.schedule(seconds(15), () -> send(base, listener, "new"));

        runFor(base, seconds(20));

        ListenerStatistics statistics = listener.statistics();
        assertEquals(8, statistics.accepted());
        assertEquals(1, statistics.open());
        assertEquals(isPlain() ? 2 : 1, statistics.closedInOrder());
        for (Failure kind : Failure.values()) {
            assertEquals(kind == Failure.HANDSHAKE && isPlain() ? 0 : 1, statistics.failures(kind), kind::toString);
        }
        assertEquals("echothrowabortlongerslowfnew".length(), statistics.bytesReceived());
        assertTrue(statistics.bytesSent() > 4 && statistics.bytesSent() < MIB);
        assertEquals(3, statistics.bytesBuffered());
        assertEquals(2, errors.size(), "the handler's exception and the limit");
        errors.clear();
    }

    @Test
    void theStuckConnectionIsAtTheTopOfTheDump() throws Exception {
        EventBase base = virtual();
        Listener listener = Listener.open(base, unixAddress(), server().readTimeout(seconds(100)), () -> OBEDIENT);
        for (int i = 0; i < 20; i++) {
            send(base, listener, "");
        }
        base.schedule(seconds(10), () -> send(base, listener, "fill"));
        base.schedule(seconds(20), () -> send(base, listener, "half"));
        runFor(base, seconds(30));

        List<String> lines = inBackground(listener::dump).get().lines().toList();

        assertEquals(23, lines.size());
        assertTrue(
                lines.get(1)
                        .matches(".*open, waiting for the peer to read; \\d{6} queued, 3 unread;"
                                + " last progress 20.0 s ago; writeTimeout in 40.0 s"),
                lines::toString);
        assertTrue(lines.get(2).endsWith("open; 0 queued, 4 unread; last progress 10.0 s ago; readTimeout in 90.0 s"));
        assertTrue(lines.get(3).endsWith("open; 0 queued, 0 unread; last progress 30.0 s ago; readTimeout in 70.0 s"));
    }

    @Test
    void aConnectionCanBeFoundWhileItsLoopIsStuck() throws Exception {
        var entered = new CountDownLatch(1);
        var release = new CountDownLatch(1);
        Probe stuck = probe().whenData(connection -> {
            entered.countDown();
            release.await();
        });
        Listener listener = listen(started(), server(), stuck);
        closeLater(release::countDown);
        Socket socket = dial(listener);
        socket.getOutputStream().write(1);
        entered.await();

        assertTrue(listener.dump().contains("connection from 127.0.0.1:" + socket.getLocalPort() + ": open"));
        assertEquals(1, listener.statistics().open());
        assertSame(stuck, listener.connections().get(0).handler());
    }

    @Test
    void causesAndErrorsNameTheirConnection() throws Exception {
        var names = new LinkedBlockingQueue<String>();
        EventBase base = closeLater(builder()
                        .errorHandler((event, error) -> names.add(event.name().orElseThrow()))
                        .build())
                .start();
        Socket thrower = dial(listen(base, server(), OBEDIENT));
        thrower.getOutputStream().write('t');
        Probe accepted = echo();
        Socket resetter = dial(listen(base, server(), accepted));
        assertEchoes(resetter);
        String resettersName = "connection from 127.0.0.1:" + resetter.getLocalPort();
        reset(resetter);

        assertEquals("connection from 127.0.0.1:" + thrower.getLocalPort(), names.take());
        assertCause(accepted, SocketException.class, resettersName);
    }

    @Test
    void passedLimitsAreSummedUp() throws Exception {
        EventBase base = virtual();
        Listener listener = Listener.open(base, unixAddress(), server().maxUnreadInput(1), () -> OBEDIENT);
        for (int i = 0; i < 10; i++) {
            base.schedule(seconds(i), () -> send(base, listener, "long"));
        }
        runFor(base, seconds(59));
        assertTrue(errors.remove().getMessage().contains("maxUnreadInput"));
        assertTrue(errors.isEmpty());

        runFor(base, seconds(2));
        assertTrue(errors.remove().getMessage().matches("9 more connections .*maxUnreadInput.*"));

        send(base, listener, "long");
        runFor(base, seconds(1));
        assertTrue(errors.isEmpty());
        base.close();
        assertTrue(errors.remove().getMessage().startsWith("1 more connection "));
    }

    @Test
    void aMissingKeyIsReportedWithTheNameThatWasAskedFor() throws Exception {
        assumeFalse(isPlain(), "only TLS has keys");
        EventBase base = virtual();
        Probe outgoing = probe();
        pair(base, server().tls(Pki.CLIENT_CONTEXT), OBEDIENT, client().tlsPeerName("shop.test"), outgoing);

        base.run();

        assertTrue(errors.remove().getMessage().contains("asking for \"shop.test\""));
        assertCause(outgoing, SSLException.class, "asking for \"shop.test\"");
    }

    @Test
    void aPeersTextStaysTextAndItsOwnFaultIsNotReported() throws Exception {
        assumeFalse(isPlain(), "only TLS has names");
        EventBase base = virtual();
        var tasks = new ArrayDeque<Runnable>();
        Probe accepted = probe();
        Iterator<ConnectionHandler> handlers = List.of(accepted, OBEDIENT).iterator();
        Listener listener = Listener.open(base, unixAddress(), server().executor(tasks::add), handlers::next);
        var hostile = new SNIServerName(StandardConstants.SNI_HOST_NAME, bytes("a\nb\033[2J\"")) {};
        for (int i = 0; i < 2; i++) {
            Connection.connect(
                    base,
                    listener.address(),
                    client().tlsParameters(tls -> tls.setServerNames(List.of(hostile))),
                    probe());
        }
        runFor(base, seconds(1));
        String escaped = "asking for \"a\\u000ab\\u001b[2J\\\"\"";

        assertEquals(3, listener.dump().lines().count());
        assertTrue(listener.dump().contains(escaped + ": in the TLS handshake"), listener::dump);
        assertTrue(listener.dump().contains("handshakeTimeout in 9.0 s"));

        tasks.forEach(Runnable::run);
        runFor(base, seconds(1));
        assertCause(accepted, SSLException.class, escaped);
        assertTrue(accepted.closed.get().getMessage().chars().noneMatch(Character::isISOControl));
        assertEquals(2, listener.statistics().failures(Failure.HANDSHAKE));
    }

    @Test
    void aClientCannotPassItsFaultOffAsAMissingKey() throws Exception {
        assumeFalse(isPlain(), "only TLS has names");
        EventBase base = virtual();
        pair(base, server(), OBEDIENT, askingFor("no cipher suites in common"), probe());

        base.run();

        assertEquals(List.of(), List.copyOf(errors));
    }

    @Test
    void aPeersTextStaysTextInTheWholeStackTrace() throws Exception {
        assumeFalse(isPlain(), "only TLS has names");
        EventBase base = virtual();
        Probe accepted = probe();
        Probe outgoing = probe();
        pair(base, server(), accepted, askingFor("a\nforged"), probe());
        pair(base, server(), probe(), client().tlsPeerName("a\nforged"), outgoing);

        base.run();

        assertNotForged(accepted.closed.get());
        assertNotForged(outgoing.closed.get());
    }

    /** A proxy has that name from its client. */
    @Test
    void aHostsNameStaysText() throws Exception {
        EventBase base = virtual();
        Probe unknown = probe();
        Probe refused = probe();
        ConnectionOptions finding = client().resolver(host -> List.of(ANY_PORT.getAddress()));
        ConnectionOptions failing = client().resolver(host -> {
            throw new UnknownHostException(host);
        });
        // Bound, but not listening.
        Socket closedPort = closeLater(new Socket());
        closedPort.bind(ANY_PORT);
        Connection.connect(base, "a\nforged", closedPort.getLocalPort(), failing, unknown);
        Connection.connect(started(), "a\nforged", closedPort.getLocalPort(), finding, refused);

        base.run();

        assertNotForged(unknown.closed.get());
        assertNotForged(refused.closed.get());
    }

    private ConnectionOptions askingFor(String name) {
        var unchecked = new SNIServerName(StandardConstants.SNI_HOST_NAME, bytes(name)) {};
        return client().tlsParameters(tls -> tls.setServerNames(List.of(unchecked)));
    }

    private static void assertNotForged(Throwable cause) {
        var trace = new StringWriter();
        cause.printStackTrace(new PrintWriter(trace));
        assertTrue(trace.toString().contains("a\\u000aforged"), trace::toString);
        assertFalse(trace.toString().contains("\nforged"), trace::toString);
    }

    @Test
    void aFileThatCannotBeReadIsTheServersFault() throws Exception {
        FileChannel file = FileChannel.open(Files.writeString(folder.resolve("file"), "text"));

        Throwable reported = assertHandlersFault(connection -> {
            try (file) {
                connection.writeFile(file, 0, 4);
            }
        });

        assertTrue(reported.getMessage().matches(".*writeFile.*Closed.*connection from.*"), reported::toString);
    }

    @Test
    void aStageThatTimesOutIsTheServersFault() throws Exception {
        var thrown = new SocketTimeoutException("the database is slow");

        assertSame(
                thrown,
                assertHandlersFault(connection -> connection.writeLater(CompletableFuture.failedFuture(thrown))));
    }

    /** Returns what has reached the error handler. */
    private Throwable assertHandlersFault(ConnectionHandler handler) throws IOException {
        EventBase base = virtual();
        Listener listener = Listener.open(base, unixAddress(), server(), () -> handler);
        send(base, listener, "request");
        runFor(base, seconds(1));

        assertEquals(1, listener.statistics().failures(Failure.HANDLER), listener.statistics()::toString);
        return errors.remove();
    }

    @Test
    void aListenerTakesOverABoundSocketAndItsWaitingClients() throws Exception {
        EventBase base = virtual();
        var address = (UnixDomainSocketAddress) unixAddress();
        ServerSocketChannel inherited = closeLater(ServerSocketChannel.open(StandardProtocolFamily.UNIX));
        assertThrows(IllegalArgumentException.class, () -> Listener.open(base, inherited, server(), this::echo));
        inherited.bind(address);
        Probe early = probe();
        Connection.connect(base, address, client(), early).write(bytes("hi"));
        runFor(base, seconds(1));

        Listener listener = Listener.open(base, inherited, server(), this::echo);
        runFor(base, seconds(1));
        listener.close();

        assertEquals("hi", early.text());
        assertEquals(address, listener.address());
        assertFalse(inherited.isOpen());
        assertTrue(Files.exists(address.getPath()));
    }
}
