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

    private final LoopClock clock;
    private final boolean enabled;

    private long lastReading;
    private int stride;
    private int unmeasured;

    public CallbackTimer(LoopClock clock) {
        this.clock = clock;
        this.enabled = clock.isSystemClock();
    }

    /** Begins to measure from now. */
    public void start() {
        lastReading = enabled ? clock.read() : 0;
        stride = 1;
        unmeasured = 0;
    }

    /** Counts a callback, and returns the time since the last reading if another is due. Otherwise it returns zero. */
    public long afterCallback() {
        unmeasured++;
        if (unmeasured < stride) {
            return 0;
        }
        long elapsed = read();
        if (elapsed > PRECISION) {
            stride = 1;
        } else if (elapsed <= PRECISION / 2) {
            stride = Math.min(2 * stride, LONGEST_STRIDE);
        }
        return elapsed;
    }

    /** Returns the time that has not been counted yet, and begins anew, for callbacks that may be much slower. */
    public long endSeries() {
        stride = 1;
        return unmeasured == 0 ? 0 : read();
    }

    private long read() {
        unmeasured = 0;
        if (!enabled) {
            return 0;
        }
        long before = lastReading;
        lastReading = clock.read();
        return lastReading - before;
    }
}
