package io.tickloop.bench.timers;

import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** How long a thread takes to add timers to a new scheduler, which in a new JVM runs code that is not yet compiled. */
public record FirstAdds(int timers, Delays delays) implements TimerJob {
    @Override
    public Workload open(Supplier<Scheduler<?>> schedulers) {
        return () -> {
            try (Scheduler<?> scheduler = schedulers.get()) {
                return measure(scheduler);
            }
        };
    }

    private <H> Sample measure(Scheduler<H> scheduler) {
        Countdown task = Countdown.endless();
        List<H> added = new ArrayList<>(timers);
        long delay = delays.shortest();
        long start = System.nanoTime();
        for (int i = 0; i < timers; i++) {
            added.add(scheduler.schedule(task, delay));
        }
        double millis = (System.nanoTime() - start) / 1e6;
        scheduler.drain();
        Check.equal(timers, scheduler.cancelAll(added), "timers that were pending");
        return new Sample(Map.of(Metric.START, millis));
    }
}
