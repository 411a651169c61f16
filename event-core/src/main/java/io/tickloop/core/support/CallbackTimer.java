package io.tickloop.core.support;

import java.util.concurrent.TimeUnit;

/**
 * Measures how long a series of callbacks takes, without reading the clock after each. It reads it after the first, and
 * then less often for as long as they are quick. On a clock of the user's it measures nothing, so that virtual time
 * stays repeatable. It belongs to the loop's thread.
 */
public final class CallbackTimer {
    /** So many callbacks may go by unnoticed if they suddenly turn slow. */
    private static final int LONGEST_STRIDE = 16;

    /** Readings should be about this far apart at most. */
    private static final long PRECISION = TimeUnit.MICROSECONDS.toNanos(100);

    private final boolean enabled;
    private long lastReading;

    public CallbackTimer(LoopClock clock) {
        this.enabled = clock.isSystemClock();
    }

    /** Returns the time since the last call. */
    public long lap() {
        long before = lastReading;
        lastReading = enabled ? System.nanoTime() : 0;
        return lastReading - before;
    }

    /** After how many callbacks to take the next lap, given how many the last one had and how long it took. */
    public static int nextStride(int stride, long lap) {
        if (lap > PRECISION) {
            return 1;
        }
        return lap <= PRECISION / 2 ? Math.min(2 * stride, LONGEST_STRIDE) : stride;
    }
}
