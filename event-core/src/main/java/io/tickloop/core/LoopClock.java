package io.tickloop.core;

import io.tickloop.MonotonicClock;
import org.jspecify.annotations.Nullable;

/**
 * The base's time, on a scale that fits a {@link Word}: positive nanoseconds that do not wrap, wherever the clock
 * started. Users see the clock's own scale. It is thread-safe.
 */
final class LoopClock {
    /** The time at which a base is created. The 104 days below it keep deadlines from the past in their order. */
    private static final long START = 1L << 53;

    /** Farther back than this, a deadline is taken for a huge one that has wrapped around. */
    private static final long DISTANT_PAST = -(1L << 62);

    private final @Nullable SteadiedClock supplied;
    private final long origin;

    LoopClock(@Nullable MonotonicClock supplied) {
        this.supplied = supplied == null ? null : new SteadiedClock(supplied);
        this.origin = readPublic();
    }

    /** Adds a delay to a time, saturating at {@link Word#NEVER}. A negative delay counts as none. */
    static long after(long time, long delay) {
        return delay >= Word.NEVER - time ? Word.NEVER : time + Math.max(delay, 0);
    }

    boolean isSystemClock() {
        return supplied == null;
    }

    long read() {
        return Math.min(readPublic() - origin + START, Word.NEVER - 1);
    }

    private long readPublic() {
        return supplied == null ? System.nanoTime() : supplied.nanoTime();
    }

    long toPublic(long time) {
        return time - START + origin;
    }

    long fromPublic(long time) {
        long elapsed = time - origin;
        if (elapsed >= Word.NEVER - START || elapsed < DISTANT_PAST) {
            return Word.NEVER;
        }
        return Math.max(START + elapsed, Word.NOT_ADDED + 1);
    }
}
