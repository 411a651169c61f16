package io.tickloop.core.support;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Paces a loop that has run out of memory in a step of its own. It belongs to the loop's thread.
 *
 * <p>There is one rule for a full heap: <b>allocate first, and let go of the work last.</b> So whatever fails has
 * changed nothing, or can be repeated. A user's call throws. A step of the loop {@linkplain #note notes} the error
 * here, and is left out until a pause is over, since each failed allocation costs a full collection. The pause doubles
 * while the failures go on. Only {@link OutOfMemoryError} is tried again: any other error ends the loop.
 */
public final class Backoff {
    private static final long FIRST_PAUSE = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(256);

    /** A failure that comes this long after the last begins a new series, and is reported again. */
    private static final long CALM = TimeUnit.SECONDS.toNanos(10);

    private final LoopClock clock;
    private final Errors errors;

    private @Nullable OutOfMemoryError noted;
    private long failedAt;
    private long failedAtRealTime;
    private long pause;
    private long retryAt = LoopClock.NEVER;

    public Backoff(LoopClock clock, Errors errors) {
        this.clock = clock;
        this.errors = errors;
    }

    /** Runs no code of the user's, so it is safe in the middle of a step. */
    public void note(OutOfMemoryError error) {
        HeapReserve.releaseFor(error);
        noted = error;
        retryAt = 0;
    }

    /** Whether a step that has failed should not be tried yet. */
    public boolean isPausing() {
        return retryAt != LoopClock.NEVER;
    }

    /** Whether a step has failed in this turn. */
    public boolean hasJustFailed() {
        return noted != null;
    }

    /** When the loop has to make a turn, to try again. */
    public long retryAt() {
        return retryAt;
    }

    public void endPause() {
        if (noted == null) {
            retryAt = LoopClock.NEVER;
        }
    }

    /** Called at the start of each turn. The first failure of a series is reported, and tried again at once. */
    public void beginTurn() {
        if (!isPausing()) {
            HeapReserve.refill();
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
            retryAt = now + pause;
            if (first) {
                errors.loopWillRetry(error);
            }
        }
        // Virtual time stands still while the loop is busy, which it may be until the step has been done.
        if (now >= retryAt || System.nanoTime() - failedAtRealTime >= pause) {
            endPause();
        }
    }
}
