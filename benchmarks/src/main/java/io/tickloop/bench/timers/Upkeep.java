package io.tickloop.bench.timers;

import io.tickloop.bench.measure.Workload;
import java.util.List;
import java.util.function.Supplier;

/**
 * Keeps a number of timers pending, and resets or replaces one after the other.
 *
 * @param operations how many make a round
 * @param pace the nanoseconds from one operation to the next on average; zero is as fast as possible
 */
public record Upkeep(Change change, int pending, Delays delays, int operations, long pace) implements TimerJob {
    /** Which timer is next, and what happens to it. */
    public enum Change {
        RESET_RANDOM,
        /** Each once in a pass, in a new random order, so that none is left alone for more than two passes. */
        RESET_SHUFFLED,
        REPLACE_OLDEST
    }

    @Override
    public Workload open(Supplier<Scheduler<?>> schedulers) {
        return new UpkeepWorkload<>(this, schedulers.get());
    }

    @Override
    public List<Object> driverArguments() {
        return List.of("upkeep", change, pending, operations, pace);
    }
}
