package io.tickloop.bench.timers;

import io.tickloop.bench.measure.Dice;
import java.time.Duration;

/** A range of delays in nanoseconds, from which each timer draws one. */
public record Delays(long shortest, long spread) {
    public static Delays of(Duration delay) {
        return between(delay, delay);
    }

    public static Delays between(Duration shortest, Duration longest) {
        return new Delays(shortest.toNanos(), longest.minus(shortest).toNanos());
    }

    public boolean areEqual() {
        return spread == 0;
    }

    long next(Dice dice) {
        return areEqual() ? shortest : shortest + dice.below(spread);
    }
}
