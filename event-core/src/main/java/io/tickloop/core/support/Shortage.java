package io.tickloop.core.support;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Paces a loop that has run out of memory in a step of its own. The step keeps what it had, {@linkplain #note notes}
 * the error, and is left out until a pause is over, since each failed allocation costs a full collection. The pause
 * doubles while the failures go on. It belongs to the loop's thread.
 */
public final class Shortage {
    private static final long FIRST_PAUSE = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(256);

    /** A failure that comes this long after the last begins a new shortage, and is reported again. */
    private static final long CALM = TimeUnit.SECONDS.toNanos(10);

    private final LoopClock clock;
    private final Errors errors;

    private @Nullable OutOfMemoryError noted;
    private long failedAt;
    private long failedAtRealTime;
    private long pause;
    private long retryAt = LoopClock.NEVER;

    public Shortage(LoopClock clock, Errors errors) {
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

    /** Called at the start of each turn. The first failure of a shortage is reported, and tried again at once. */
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
