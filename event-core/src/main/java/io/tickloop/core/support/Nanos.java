package io.tickloop.core.support;

import java.time.Duration;

/** Converts durations without overflow. */
public final class Nanos {
    private static final long PER_SECOND = 1_000_000_000;
    private static final long MAX_SECONDS = Long.MAX_VALUE / PER_SECOND - 1;

    private Nanos() {}

    /** Saturates, where {@link Duration#toNanos} throws. */
    public static long of(Duration duration) {
        long seconds = duration.getSeconds();
        if (seconds > MAX_SECONDS) {
            return Long.MAX_VALUE;
        }
        return seconds < -MAX_SECONDS ? Long.MIN_VALUE : seconds * PER_SECOND + duration.getNano();
    }

    public static long ofPositive(Duration duration, String what) {
        if (duration.isNegative() || duration.isZero()) {
            throw new IllegalArgumentException("The " + what + " must be positive, but is " + duration);
        }
        return of(duration);
    }
}
