package io.tickloop.bench.timers;

import io.tickloop.bench.measure.Workload;
import java.util.List;
import java.util.function.Supplier;

/**
 * Fires timers whose deadlines lie so close together that thousands come due in each millisecond.
 *
 * @param delays counted from the moment at which the measurement starts
 */
public record Expiry(int timers, Delays delays) implements TimerJob {
    @Override
    public Workload open(Supplier<Scheduler<?>> schedulers) {
        return new ExpiryWorkload(this, schedulers.get());
    }

    @Override
    public List<Object> driverArguments() {
        return List.of("expiry", timers);
    }
}
