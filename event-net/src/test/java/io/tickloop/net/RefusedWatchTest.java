package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import io.tickloop.EventBase;
import io.tickloop.it.support.CountingBackend;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** The system refuses to watch a descriptor, as when it has run out of watches. */
class RefusedWatchTest extends NetTest {
    private final IOException refusal = new IOException("no room");
    private Predicate<Watch> refuses = watch -> true;

    private EventBase refusing() {
        var picky = new CountingBackend() {
            @Override
            public void watch(Watch watch) throws IOException {
                if (refuses.test(watch)) {
                    throw refusal;
                }
                super.watch(watch);
            }
        };
        return closeLater(builder().clock(clock).wrapBackend(picky::around).build());
    }

    private void advance(EventBase base, long millis) {
        clock.advance(Duration.ofMillis(millis));
        for (int turn = 0; turn < 10; turn++) {
            base.runNonBlocking();
        }
    }

    @Test
    void aConnectionClosesWithTheRefusal() throws Exception {
        EventBase base = refusing();
        ServerSocketChannel door = closeLater(ServerSocketChannel.open()).bind(ANY_PORT);
        Probe probe = probe();
        Connection.wrap(base, SocketChannel.open(door.getLocalAddress()), client(), probe);
        advance(base, 0);
        assertSame(refusal, probe.closed.getNow(null));
    }

    @Test
    void aConnectAttemptFailsWithTheRefusal() throws Exception {
        EventBase base = refusing();
        // With its backlog full, Linux leaves a further client waiting.
        ServerSocketChannel door = closeLater(ServerSocketChannel.open()).bind(ANY_PORT, 1);
        closeLater(SocketChannel.open(door.getLocalAddress()));
        closeLater(SocketChannel.open(door.getLocalAddress()));
        Probe probe = probe();
        Connection.connect(base, door.getLocalAddress(), client(), probe);
        advance(base, 0);
        assertClosedAt(Duration.ZERO, probe);
        assertCause(probe, ConnectException.class, "127.0.0.1 (no room)");
    }

    @Test
    void aListenerReportsItOnceAndKeepsTrying() throws Exception {
        EventBase base = refusing();
        Listener listener = Listener.open(base, unixAddress(), server(), this::echo);
        closeLater(SocketChannel.open(listener.address()));
        for (int i = 0; i < 3; i++) {
            advance(base, 100);
        }
        assertSame(refusal, errors.remove().getCause());
        refuses = watch -> false;
        advance(base, 100);
        assertEquals(1, listener.connections().size());
    }
}
