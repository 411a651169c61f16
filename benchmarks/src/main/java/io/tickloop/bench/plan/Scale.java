package io.tickloop.bench.plan;

import io.tickloop.bench.measure.Rounds;
import java.time.Duration;

/** The sizes of a run. */
public enum Scale {
    FULL,
    /** Enough to show that everything works, and to measure nothing. */
    BRIEF;

    public Rounds rounds() {
        return this == FULL ? new Rounds(2, 5) : new Rounds(0, 1);
    }

    int of(int full, int brief) {
        return this == FULL ? full : brief;
    }

    Duration millis(int full, int brief) {
        return Duration.ofMillis(of(full, brief));
    }
}
