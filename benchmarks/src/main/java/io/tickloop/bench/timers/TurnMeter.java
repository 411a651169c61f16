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

    private final EventBase base;

    // For the loop's thread.
    private long preparedAt;
    private long longest;
    private @Nullable CompletableFuture<Long> request;

    TurnMeter(EventBase base) {
        this.base = base;
        base.newPrepare((event, ready) -> endTurn()).add();
        takeLongest(); // The first "turn" reaches back to the start of the thread.
    }

    /**
     * Waits for the end of a turn, and returns the nanoseconds of the longest since the last call. Not for the loop's
     * thread.
     */
    long takeLongest() {
        CompletableFuture<Long> answer = new CompletableFuture<>();
        Backoff.retrying(() -> base.execute(() -> request = answer));
        return Check.completes(answer);
    }

    private void endTurn() {
        long now = THREADS.getCurrentThreadCpuTime();
        longest = Math.max(longest, now - preparedAt);
        preparedAt = now;
        if (request != null) {
            request.complete(longest);
            request = null;
            longest = 0;
        }
    }
}
