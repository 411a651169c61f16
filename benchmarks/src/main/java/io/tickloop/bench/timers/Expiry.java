package io.tickloop.bench.timers;

import io.tickloop.bench.measure.Workload;
import java.util.List;
import java.util.function.Supplier;

/**
 * Fires timers whose deadlines lie so close together that thousands come due in each millisecond.
 *
 * @param delays counted from the moment at which the measurement starts
 */
public record Expiry(int timers, Delays delays, Layout layout) implements TimerJob {
    /** How the timers lie in memory when the measurement starts. */
    public enum Layout {
        /**
         * As the collector leaves them. A young collection during the set-up copies a linked list in its order, so a
         * wheel of lists then fires without cache misses.
         */
        AS_COLLECTED,
        /** In order of add. Full collections, which keep that order, come often enough to forestall a young one. */
        AS_ADDED
    }

    @Override
    public Workload open(Supplier<Scheduler<?>> schedulers) {
        return new ExpiryWorkload(this, schedulers.get());
    }

    @Override
    public List<Object> driverArguments() {
        return List.of("expiry", timers);
    }
}
