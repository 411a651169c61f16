package io.tickloop.bench.timers;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Workload;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The time from creating a scheduler until a timer without a delay fires, which in a new JVM is mostly class loading.
 */
public record FirstTimer() implements TimerJob {
    @Override
    public Delays delays() {
        return Delays.of(Duration.ZERO);
    }

    @Override
    public Workload open(Supplier<Scheduler<?>> schedulers) {
        return () -> {
            Countdown task = new Countdown(1);
            long start = System.nanoTime();
            try (Scheduler<?> scheduler = schedulers.get()) {
                scheduler.schedule(task, 0);
                task.await();
                return new Sample(Map.of(Metric.START, (System.nanoTime() - start) / 1e6));
            }
        };
    }
}
