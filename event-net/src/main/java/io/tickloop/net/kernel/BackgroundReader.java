package io.tickloop.net.kernel;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.tickloop.net.socket.Daemons;
import java.time.Duration;
import java.util.function.LongSupplier;

/** Reads the table on a thread of its own, which rests 19 times as long as a usual reading takes, and ends when it is idle. */
final class BackgroundReader extends TableReader {
    static final TableReader SHARED = new BackgroundReader(ProcNetTcp.SYSTEM);

    private static final int RESTS_PER_READING = 19;
    private static final long IDLE_NANOS = SECONDS.toNanos(10);
    private static final long PAUSE_FOR_MEMORY = MILLISECONDS.toNanos(10);

    private final LongSupplier clock;

    // Guarded by the monitor.
    private boolean running;
    private boolean asked;

    /** When the least patient question since the last reading wants its answer. */
    private long dueAt;

    BackgroundReader(SocketTable table) {
        this(table, System::nanoTime);
    }

    BackgroundReader(SocketTable table, LongSupplier clock) {
        super(table);
        this.clock = clock;
    }

    @Override
    synchronized void planReading(Duration patience) {
        if (!running) {
            Daemons.named("tickloop-sockets").newThread(this::serve).start();
            running = true;
        }
        long wanted = clock.getAsLong() + patience.toNanos();
        // A question that came just as a reading began has left the flag set, though that reading has answered it.
        if (!asked || !hasQuestions() || wanted - dueAt < 0) {
            asked = true;
            dueAt = wanted;
            notifyAll();
        }
    }

    private void serve() {
        long restedAt = clock.getAsLong();
        long tookLast = 0;
        while (awaitTurn(restedAt)) {
            long start = clock.getAsLong();
            long pause = 0;
            try {
                answer();
            } catch (VirtualMachineError full) {
                // Where the JVM is linking a lambda, a full heap shows as an InternalError.
                pause = PAUSE_FOR_MEMORY;
                planReading(Duration.ZERO);
            }
            long end = clock.getAsLong();
            // A large table makes every reading slow. A single slow one has met a pause of the JVM or the machine, and
            // a rest of 19 such pauses would hold every timeout up.
            long cost = Math.min(end - start, tookLast);
            tookLast = end - start;
            restedAt = end + Math.max(pause, RESTS_PER_READING * cost);
        }
    }

    /** Returns false if no question has come for long. */
    private synchronized boolean awaitTurn(long restedAt) {
        while (true) {
            long now = clock.getAsLong();
            boolean wanted = hasQuestions();
            long left = wanted ? Math.max(restedAt - now, dueAt - now) : restedAt + IDLE_NANOS - now;
            if (left <= 0) {
                asked = false;
                running = wanted;
                return wanted;
            }
            try {
                NANOSECONDS.timedWait(this, left);
            } catch (InterruptedException ignored) {
                // Connections wait for their answers, so only idleness ends this thread.
            }
        }
    }
}
