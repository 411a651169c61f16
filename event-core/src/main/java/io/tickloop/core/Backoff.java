package io.tickloop.core;

import io.tickloop.core.support.Errors;
import io.tickloop.core.support.LoopClock;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Paces a loop that has run out of memory in a step of its own. It belongs to the loop's thread.
 *
 * <p>There is one rule for a full heap: <b>allocate first, and let go of the work last.</b> So whatever fails has
 * changed nothing, or can be repeated. A user's call throws. A step of the turn {@linkplain #note notes} the error
 * here, and is left out until a pause is over, since each failed allocation costs a full collection. The pause doubles
 * while the failures go on. Only {@link OutOfMemoryError} is tried again: any other error ends the loop.
 */
final class Backoff {
    // The steps.
    static final int INTAKE = 1;
    static final int POLL = 1 << 1;
    static final int BATCH = 1 << 2;

    private static final long FIRST_PAUSE = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(250);

    /** A failure that comes this long after the last begins a new series, and is reported again. */
    private static final long CALM = TimeUnit.SECONDS.toNanos(10);

    private final LoopClock clock;
    private final Errors errors;

    private int pausedSteps;
    private @Nullable OutOfMemoryError noted;
    private long failedAt;
    private long failedAtRealTime;
    private long pause;

    Backoff(LoopClock clock, Errors errors) {
        this.clock = clock;
        this.errors = errors;
    }

    void note(int step, OutOfMemoryError error) {
        pausedSteps |= step;
        noted = error;
    }

    boolean isPaused(int step) {
        return (pausedSteps & step) != 0;
    }

    /** When the loop has to make a turn, to try again. */
    long retryAt() {
        if (pausedSteps == 0) {
            return LoopClock.NEVER;
        }
        return noted == null ? failedAt + pause : 0;
    }

    /**
     * Called before each turn, without the lock. The first failure of a series is reported, and tried again at once.
     */
    void beginTurn() {
        if (pausedSteps == 0) {
            return;
        }
        long now = clock.read();
        OutOfMemoryError error = noted;
        if (error != null) {
            noted = null;
            boolean first = now - failedAt > CALM;
            failedAt = now;
            failedAtRealTime = System.nanoTime();
            pause = first ? 0 : Math.min(Math.max(2 * pause, FIRST_PAUSE), LONGEST_PAUSE);
            if (first) {
                errors.loopWillRetry(error);
            }
        }
        // Virtual time stands still while the loop is busy, which it may be until the step has been done.
        if (now >= failedAt + pause || System.nanoTime() - failedAtRealTime >= pause) {
            pausedSteps = 0;
        }
    }

    /** A new run tries every step at once. */
    void beginRun() {
        pause = 0;
    }
}
