package io.tickloop.bench.timers;

import io.tickloop.EventBase;
import io.tickloop.bench.measure.Check;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a loop's longest turn, which runs from one prepare hook to the next. It counts the CPU time of the loop's
 * thread, and so leaves out sleep, GC pauses and other processes.
 */
final class TurnMeter {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    /**
     * The CPU time of a turn.
     *
     * @param beforeCheck the part in which the loop polls and activates what is due. The rest is the batch and the
     *     intake of submissions.
     */
    record Turn(long nanos, long beforeCheck) {
        static final Turn NONE = new Turn(0, 0);

        Turn orLonger(Turn other) {
            return other.nanos > nanos ? other : this;
        }
    }

    private final EventBase base;

    // For the loop's thread.
    private long preparedAt;
    private long checkedAt;
    private Turn longest = Turn.NONE;
    private @Nullable CompletableFuture<Turn> request;

    TurnMeter(EventBase base) {
        this.base = base;
        base.newPrepare((event, ready) -> endTurn()).add();
        base.newCheck((event, ready) -> checkedAt = THREADS.getCurrentThreadCpuTime())
                .add();
        takeLongest(); // The first "turn" reaches back to the start of the thread.
    }

    /** Waits for the end of a turn, and returns the longest since the last call. Not for the loop's thread. */
    Turn takeLongest() {
        CompletableFuture<Turn> answer = new CompletableFuture<>();
        Backoff.retrying(() -> base.execute(() -> request = answer));
        return Check.completes(answer);
    }

    private void endTurn() {
        long now = THREADS.getCurrentThreadCpuTime();
        if (now - preparedAt > longest.nanos()) {
            longest = new Turn(now - preparedAt, checkedAt - preparedAt);
        }
        preparedAt = now;
        if (request != null) {
            request.complete(longest);
            request = null;
            longest = Turn.NONE;
        }
    }
}
