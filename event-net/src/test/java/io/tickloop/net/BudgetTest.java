package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** What all connections hold together, and who is closed when that is too much. */
class BudgetTest extends NetTest {
    private final BufferBudget budget = BufferBudget.of(4 * MIB);

    /** Returns the handler of an accepted connection that has the budget, and whose peer is the given one. */
    private Probe served(EventBase base, Probe peer) throws Exception {
        Probe accepted = probe().whenData(connection -> {});
        pair(base, server().bufferBudget(budget), accepted, client(), peer);
        runFor(base, Duration.ofMillis(1));
        return accepted;
    }

    /** Queues about so much for a peer that never reads, in small writes. The kernel takes up to 300 kB. */
    private Probe hoarder(EventBase base, int bytes) throws Exception {
        Probe accepted = served(base, deaf());
        for (int written = 0; written < bytes; written += 10_000) {
            accepted.opened.get().write(new byte[10_000]);
        }
        return accepted;
    }

    private static List<Boolean> closed(Probe... probes) {
        return Arrays.stream(probes).map(probe -> probe.closed.isDone()).toList();
    }

    @Test
    void thoseThatHoldMuchAndHaveStalledLongestGoFirst() throws Exception {
        EventBase base = virtual();
        Probe small = served(base, probe().whenOpen(connection -> connection.write(new byte[30_000])));
        Probe old = hoarder(base, 1_500_000);
        runFor(base, seconds(20));
        Probe young = hoarder(base, 2_000_000);
        runFor(base, seconds(1));
        assertEquals(List.of(false, false, false), closed(small, old, young));

        Probe newest = hoarder(base, 1_500_000);
        runFor(base, seconds(1));

        assertEquals(List.of(false, true, false, false), closed(small, old, young, newest));
        assertCause(old, IOException.class, "bufferBudget", "4194304");
    }

    @Test
    void aSlowButSteadyReaderOutlastsThoseThatHoldLess() throws Exception {
        EventBase base = virtual();
        Probe peer = probe().whenData(connection -> {
            connection.input().skip(connection.input().available());
            connection.pauseReading();
            base.schedule(seconds(1), connection::resumeReading);
        });
        Probe steady = served(base, peer);
        for (int i = 0; i < 350; i++) {
            steady.opened.get().write(new byte[10_000]);
        }
        runFor(base, Duration.ofMillis(8500));

        List<Probe> hoarders = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            hoarders.add(hoarder(base, 600_000));
        }
        runFor(base, seconds(1));

        assertFalse(steady.closed.isDone());
        assertCause(hoarders.get(0), IOException.class, "bufferBudget");
    }

    /** Over TCP the kernels take bytes for a while from a peer that never reads, which must not pass for reading. */
    @Test
    void aReaderOverTcpOutlastsPeersThatNeverRead() throws Exception {
        assumePlain("this is about the kernel");
        EventBase base = startedOnManualTime();
        List<Probe> all = List.of(probe(), probe(), probe());
        Listener listener =
                Listener.open(base, ANY_PORT, server().bufferBudget(BufferBudget.of(20 * MIB)), all.iterator()::next);
        Socket reader = dial(listener);
        fill(base, all.get(0), 14 * MIB);
        dial(listener);
        fill(base, all.get(1), 5 * MIB);
        pass(base, seconds(8));
        Connection steady = all.get(0).opened.get();
        for (long before = steady.bytesSent(); steady.bytesSent() == before; ) {
            reader.getInputStream().readNBytes(100_000);
        }
        pass(base, seconds(2));

        dial(listener);
        Connection newest = all.get(2).opened.get();
        awaitOnLoop(base, () -> all.get(1).closed.isDone() || !newest.write(new byte[100_000]));

        assertCause(all.get(1), IOException.class, "bufferBudget");
        assertFalse(all.get(0).closed.isDone());
    }

    /** Writes until so much is queued beyond what the kernel takes. */
    private static void fill(EventBase base, Probe probe, int bytes) throws Exception {
        Connection connection = probe.opened.get();
        awaitOnLoop(base, () -> connection.bytesQueued() >= bytes || !connection.write(new byte[100_000]));
    }

    @Test
    void unreadInputCountsAndDrippingIsNoProgress() throws Exception {
        EventBase base = virtual();
        List<Probe> accepted = new ArrayList<>();
        List<Probe> peers = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            peers.add(probe().whenOpen(connection -> connection.write(new byte[MIB - 100])));
            accepted.add(served(base, peers.get(i)));
            runFor(base, seconds(2));
            peers.get(0).opened.get().write(new byte[1]);
        }

        assertCause(accepted.get(0), IOException.class, "bufferBudget");
        // Each has held the next one up, and so only the last, for which nobody waits, is left.
        assertEquals(
                1, accepted.stream().filter(probe -> !probe.closed.isDone()).count());
        assertFalse(accepted.get(7).closed.isDone());
    }

    @Test
    void theSingleLargestWriteDoesNotCount() throws Exception {
        EventBase base = virtual();
        Probe first = served(base, deaf());
        Probe other = hoarder(base, 3_000_000);
        assertTrue(first.opened.get().write(new byte[20 * MIB]));
        runFor(base, seconds(20));
        assertEquals(List.of(false, false), closed(first, other));
        other.opened.get().abort();

        Probe second = served(base, deaf());
        second.opened.get().write(new byte[10 * MIB]);
        runFor(base, seconds(1));

        assertEquals(List.of(true, false), closed(first, second));
    }

    @Test
    void aSharedBufferCountsOnceOnAllLoops() throws Exception {
        List<EventBase> bases = List.of(virtual(), virtual());
        List<ByteBuffer> messages = List.of(ByteBuffer.allocate(2 * MIB), ByteBuffer.allocateDirect(3 * MIB));
        List<Probe> all = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            all.add(served(bases.get(i % 2), deaf()));
            messages.forEach(all.get(i).opened.get()::writeShared);
        }
        bases.forEach(base -> runFor(base, seconds(1)));
        assertTrue(all.stream().noneMatch(probe -> probe.closed.isDone()));

        all.get(3).opened.get().writeShared(ByteBuffer.allocate(3 * MIB));
        bases.forEach(base -> runFor(base, seconds(1)));

        assertCause(all.get(3), IOException.class, "bufferBudget");
    }

    @Test
    void oneCallbackCannotPassItByWritingCopiesToMany() throws Exception {
        EventBase base = virtual();
        List<Connection> connections = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            connections.add(served(base, deaf()).opened.get());
        }
        var mostQueued = new AtomicLong();

        base.execute(() -> connections.forEach(connection -> {
            connection.write(new byte[MIB]);
            mostQueued.accumulateAndGet(
                    connections.stream().mapToLong(Connection::bytesQueued).sum(), Math::max);
        }));
        runFor(base, seconds(1));

        assertTrue(mostQueued.get() <= 6 * MIB, mostQueued + " bytes");
    }

    @Test
    void whatIsSentOrClosedIsGivenBack() throws Exception {
        EventBase base = virtual();
        for (int round = 0; round < 6; round++) {
            Probe peer = deaf().whenData(connection ->
                    connection.input().skip(connection.input().available()));
            Probe accepted = served(base, peer);
            for (int i = 0; i < 3; i++) {
                accepted.opened.get().write(new byte[MIB / 2]);
                accepted.opened.get().writeShared(ByteBuffer.allocate(MIB / 2));
            }
            runFor(base, seconds(1));
            assertFalse(accepted.closed.isDone(), "round " + round);
            if (round % 2 == 0) {
                peer.opened.get().resumeReading();
            } else {
                accepted.opened.get().abort();
            }
            runFor(base, seconds(1));
        }
    }

    @Test
    void aTimerPassesTheConnectionsThatOneCallbackWroteTo() throws Exception {
        assumePlain("TLS only makes each write slower");
        EventBase base = closeLater(builder().build());
        // Each onWritable stands for a write that takes 100 µs. A slow machine only lets the timer pass sooner.
        var served = new AtomicInteger();
        ConnectionHandler slow = new ConnectionHandler() {
            @Override
            public void onData(Connection connection) {}

            @Override
            public void onWritable(Connection connection) {
                served.incrementAndGet();
                long until = System.nanoTime() + 100_000;
                while (System.nanoTime() - until < 0) {
                    Thread.onSpinWait();
                }
            }
        };
        Listener listener = Listener.open(base, unixAddress(), server().writeMarks(0, 1), () -> slow);
        for (int i = 0; i < 400; i++) {
            closeLater(SocketChannel.open(listener.address()));
        }
        while (listener.connections().size() < 400) {
            base.runOnce();
        }
        var servedBeforeTimer = new AtomicInteger(-1);

        base.execute(() -> {
            listener.connections().forEach(connection -> connection.write(new byte[1]));
            base.schedule(Duration.ofNanos(1), () -> servedBeforeTimer.set(served.get()));
        });
        while (served.get() < 400 || servedBeforeTimer.get() < 0) {
            base.runOnce();
        }

        assertTrue(servedBeforeTimer.get() <= 40, servedBeforeTimer + " were served first");
    }

    @Test
    void aPeerThatHasReadOnceAndStoppedGoesBeforeAnUpload() throws Exception {
        EventBase base = virtual();
        Probe peer = deaf().whenData(connection -> {
            connection.input().skip(connection.input().available());
            if (connection.bytesReceived() > 300_000) {
                connection.pauseReading();
            }
        });
        Probe stopped = served(base, peer);
        for (int i = 0; i < 420; i++) {
            stopped.opened.get().write(new byte[10_000]);
        }
        base.schedule(seconds(1), () -> peer.opened.join().resumeReading());
        runFor(base, seconds(5));
        assertFalse(stopped.closed.isDone());

        Probe upload = served(base, probe().whenOpen(connection -> connection.write(new byte[900_000])));

        assertEquals(List.of(true, false), closed(stopped, upload));
    }
}
