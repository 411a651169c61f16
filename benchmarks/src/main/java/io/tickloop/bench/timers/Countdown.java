package io.tickloop.bench.timers;

import io.tickloop.bench.measure.Check;
import java.util.concurrent.CompletableFuture;

/** A task that many timers share, to count how many fire. The count is plain, so they must fire one at a time. */
final class Countdown extends Task {
    private final CompletableFuture<Boolean> reached = new CompletableFuture<>();
    private final long goal;
    private long fired;
    private long firstFiredAt;

    Countdown(long goal) {
        this.goal = goal;
    }

    /** For timers that are not meant to fire. */
    static Countdown endless() {
        return new Countdown(Long.MAX_VALUE);
    }

    @Override
    void fire() {
        if (fired == 0) {
            firstFiredAt = System.nanoTime();
        }
        fired++;
        if (fired == goal) {
            reached.complete(true);
        }
    }

    void await() {
        Check.completes(reached);
    }

    /** Valid after {@link #await} or {@link Scheduler#drain}. */
    long fired() {
        return fired;
    }

    void checkNoneFiredBefore(long time) {
        Check.that(fired == 0 || firstFiredAt - time >= 0, "A timer fired early");
    }
}
