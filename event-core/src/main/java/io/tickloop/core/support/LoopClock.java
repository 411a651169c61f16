package io.tickloop.core.support;

import io.tickloop.MonotonicClock;
import org.jspecify.annotations.Nullable;

/**
 * The base's time, on a scale that fits a state word: positive nanoseconds that do not wrap, wherever the clock
 * started. Users see the clock's own scale. It is thread-safe.
 */
public final class LoopClock extends Padded {
    /** Later than every time. It is the largest number of 59 bits but one, which the state word uses as a mark. */
    public static final long NEVER = (1L << 59) - 2;

    /** The time at which a base is created. The 104 days below it keep deadlines from the past in their order. */
    private static final long START = 1L << 53;

    /** Farther back than this, a deadline is taken for a huge one that has wrapped around. */
    private static final long DISTANT_PAST = -(1L << 62);

    private final @Nullable SteadiedClock supplied;
    private final long origin;

    public LoopClock(@Nullable MonotonicClock supplied) {
        this.supplied = supplied == null ? null : new SteadiedClock(supplied);
        this.origin = readPublic();
    }

    /** Adds a delay to a time, saturating at {@link #NEVER}. A negative delay counts as none. */
    public static long after(long time, long delay) {
        return delay >= NEVER - time ? NEVER : time + Math.max(delay, 0);
    }

    public boolean isSystemClock() {
        return supplied == null;
    }

    public long read() {
        return Math.min(readPublic() - origin + START, NEVER - 1);
    }

    private long readPublic() {
        return supplied == null ? System.nanoTime() : supplied.nanoTime();
    }

    public long toPublic(long time) {
        return time - START + origin;
    }

    public long fromPublic(long time) {
        long elapsed = time - origin;
        if (elapsed >= NEVER - START || elapsed < DISTANT_PAST) {
            return NEVER;
        }
        return Math.max(START + elapsed, 1);
    }
}
