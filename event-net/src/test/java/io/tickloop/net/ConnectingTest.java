package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class ConnectingTest extends NetTest {
    private static final String NAME = "service.test";

    private ConnectionOptions resolvingTo(String... literals) {
        return client().resolver(
                        host -> Arrays.stream(literals).map(NetTest::literal).toList());
    }

    private static int port(Listener listener) {
        return ((InetSocketAddress) listener.address()).getPort();
    }

    /** A server whose backlog of one is full, so that Linux ignores further clients. */
    private ServerSocketChannel silent(String literal, int port) throws IOException {
        ServerSocketChannel server =
                closeLater(ServerSocketChannel.open()).bind(new InetSocketAddress(literal(literal), port), 1);
        closeLater(SocketChannel.open(server.getLocalAddress()));
        closeLater(SocketChannel.open(server.getLocalAddress()));
        return server;
    }

    /** A port that is ours, on which nothing listens. */
    private int refusingPort() throws IOException {
        return closeLater(SocketChannel.open()).bind(ANY_PORT).socket().getLocalPort();
    }

    @Test
    void aSilentFirstAddressCostsAQuarterOfASecond() throws Exception {
        EventBase base = closeLater(builder().clock(clock).build());
        int port = port(listen(started(), server(), echo()));
        silent("127.0.0.2", port);
        Probe probe = probe().whenOpen(connection -> base.exit());
        Connection connection = Connection.connect(base, NAME, port, resolvingTo("127.0.0.2", "127.0.0.1"), probe);
        advance(base, 0);
        advance(base, 249);
        assertNull(connection.remoteAddress());
        clock.advance(Duration.ofMillis(1));
        base.run();
        assertEquals(new InetSocketAddress(literal("127.0.0.1"), port), connection.remoteAddress());
    }

    private void advance(EventBase base, long millis) {
        clock.advance(Duration.ofMillis(millis));
        for (int turn = 0; turn < 5; turn++) {
            base.runNonBlocking();
        }
    }

    /** It takes a second, after which the kernel sends its SYN again. */
    @Test
    void aSlowAttemptIsNotGivenUpForLaterOnes() throws Exception {
        assumePlain("it ends before TLS would begin");
        EventBase base = closeLater(builder().clock(clock).build());
        ServerSocketChannel slow = silent("127.0.0.1", 0);
        int port = slow.socket().getLocalPort();
        silent("127.0.0.2", port);
        Connection connection = Connection.connect(base, NAME, port, resolvingTo("127.0.0.1", "127.0.0.2"), probe());
        advance(base, 0);
        advance(base, 400);
        closeLater(slow.accept());
        while (connection.remoteAddress() == null) {
            base.runOnce();
        }
        assertEquals(slow.getLocalAddress(), connection.remoteAddress());
    }

    @Test
    void theFailureNamesEachAddressWithItsError() throws Exception {
        Probe probe = probe();
        int port = refusingPort();
        closeLater(SocketChannel.open()).bind(new InetSocketAddress(literal("127.0.0.2"), port));
        Connection.connect(started(), NAME, port, resolvingTo("127.0.0.1", "127.0.0.2"), probe);
        assertCause(
                probe,
                ConnectException.class,
                NAME + ":" + port,
                "127.0.0.1 (Connection refused",
                "127.0.0.2 (Connection refused");
        assertEquals(List.of("close"), probe.calls);
    }

    @Test
    void connectingTimesOutAfterThirtySeconds() throws Exception {
        EventBase base = virtual();
        Probe probe = probe();
        Connection.connect(base, "127.0.0.1", silent("127.0.0.1", 0).socket().getLocalPort(), client(), probe);
        base.run();
        assertCause(probe, SocketTimeoutException.class, "connectTimeout", "127.0.0.1 (no answer)");
        assertClosedAt(seconds(30), probe);
    }

    @Test
    void timersGoOnWhileTheResolverStallsAndTheLookupCountsTowardsTheTimeout() throws Exception {
        EventBase base = virtual();
        var release = new CompletableFuture<List<InetAddress>>();
        closeLater(() -> release.complete(List.of()));
        Probe probe = probe();
        Connection.connect(base, NAME, 1, ConnectionOptions.defaults().resolver(host -> release.join()), probe);
        var openAtTheTimer = new AtomicBoolean();
        base.schedule(seconds(29), () -> openAtTheTimer.set(!probe.closed.isDone()));
        base.run();
        assertTrue(openAtTheTimer.get());
        assertCause(probe, SocketTimeoutException.class, "name lookup");
        assertClosedAt(seconds(30), probe);
    }

    @Test
    void aFailedOrEmptyLookupNamesTheHost() throws Exception {
        EventBase base = virtual();
        Probe empty = probe();
        Probe failed = probe();
        Connection.connect(base, NAME, 1, resolvingTo(), empty);
        Connection.connect(
                base,
                NAME,
                1,
                client().resolver(host -> {
                    throw new IOException("no server");
                }),
                failed);
        base.run();
        assertCause(empty, UnknownHostException.class, NAME, "no address");
        assertCause(failed, UnknownHostException.class, NAME, "no server");
    }

    @Test
    void closingWithNothingQueuedEndsTheAttemptAtOnce() throws Exception {
        EventBase base = virtual();
        Probe probe = probe();
        Connection connection = Connection.connect(base, silent("127.0.0.1", 0).getLocalAddress(), client(), probe);
        base.schedule(seconds(1), connection::close);
        base.run();
        assertClosedAt(seconds(1), probe);
        assertNull(probe.closed.get());
    }

    @Test
    void noDelayIsOnAndSocketOptionsApply() throws Exception {
        EventBase base = started();
        SocketChannel channel =
                SocketChannel.open(listen(base, server(), echo()).address());
        Probe probe = probe();
        Connection.wrap(base, channel, client().socketOption(StandardSocketOptions.SO_KEEPALIVE, true), probe);
        probe.opened.get();
        assertTrue(channel.getOption(StandardSocketOptions.TCP_NODELAY));
        assertTrue(channel.getOption(StandardSocketOptions.SO_KEEPALIVE));
    }
}
