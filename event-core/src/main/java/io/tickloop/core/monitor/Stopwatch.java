package io.tickloop.core.monitor;

import io.tickloop.core.support.LoopClock;
import java.time.Duration;

/**
 * Adds up spans of time in one field, so that another thread gets a whole answer from one read. While it runs, the
 * field holds the sum minus the start, which is negative because no sum reaches the clock's own value.
 */
final class Stopwatch {
    private long value;

    void start(long now) {
        if (value >= 0) {
            value -= now;
        }
    }

    void stop(long now) {
        if (value < 0) {
            value += now;
        }
    }

    Duration total(LoopClock clock) {
        long seen = value;
        return Duration.ofNanos(seen < 0 ? seen + clock.read() : seen);
    }
}
