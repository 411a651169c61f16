package io.tickloop.bench.plan;

import java.time.Duration;

/** The sizes of a run. */
public enum Scale {
    FULL,
    /** Enough to show that everything works, and to measure nothing. */
    BRIEF;

    int of(int full, int brief) {
        return this == FULL ? full : brief;
    }

    Duration millis(int full, int brief) {
        return Duration.ofMillis(of(full, brief));
    }
}
