package io.tickloop.net.kernel;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.tickloop.EventBase;
import io.tickloop.net.kernel.SocketTable.Ends;
import io.tickloop.net.kernel.SocketTable.SendQueue;
import io.tickloop.net.kernel.SocketTable.Waiting;
import io.tickloop.net.socket.Daemons;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/**
 * Reads the table in a task of the loop, for a base whose clock moves only when a test moves it. Such a clock would
 * jump past a reading on another thread, whereas this one takes no time on it.
 */
final class VirtualTimeReader extends TableReader {
    /** A clock that runs by itself, however coarse, ticks within this time. */
    private static final long LONGEST_TICK = MILLISECONDS.toNanos(20);

    /** More than the 40 ms for which a peer on loopback delays an acknowledgement. */
    private static final long LONGEST_ACK_DELAY = MILLISECONDS.toNanos(100);

    private static final long PAUSE = MILLISECONDS.toNanos(2);

    private final EventBase base;

    /** Whether a task is on its way, or running. Only the loop's thread asks, and so uses this. */
    private boolean planned;

    VirtualTimeReader(SocketTable table, EventBase base) {
        super(table);
        this.base = base;
    }

    /** It looks from another thread, since {@link EventBase#now} stands still in any callback. */
    static boolean standsStill(EventBase base) {
        return CompletableFuture.supplyAsync(() -> !ticks(base), look -> Daemons.named("tickloop-sockets")
                        .newThread(look)
                        .start())
                .join();
    }

    private static boolean ticks(EventBase base) {
        long first = base.now();
        long start = System.nanoTime();
        while (base.now() == first && System.nanoTime() - start < LONGEST_TICK) {
            Thread.onSpinWait();
        }
        return base.now() != first;
    }

    @Override
    void planReading(Duration patience) {
        if (!planned) {
            base.executeUnlimited(this::answerAll);
            planned = true;
        }
    }

    private void answerAll() {
        try {
            while (hasQuestions()) {
                answer();
            }
        } finally {
            planned = false;
        }
    }

    /** The clock may have jumped a minute since bytes were sent whose acknowledgement is still to come in real time. */
    @Override
    Map<Ends, SendQueue> read(Set<Ends> sockets) {
        long start = System.nanoTime();
        while (true) {
            Map<Ends, SendQueue> rows = super.read(sockets);
            if (rows.values().stream().noneMatch(row -> row.waiting() == Waiting.FOR_ACKNOWLEDGEMENT)
                    || System.nanoTime() - start > LONGEST_ACK_DELAY) {
                return rows;
            }
            LockSupport.parkNanos(PAUSE);
        }
    }
}
