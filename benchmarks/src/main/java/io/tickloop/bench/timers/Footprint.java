package io.tickloop.bench.timers;

import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Workload;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What pending timers add to the live heap. The user's list of handles and the shared task do not count. */
public record Footprint(int timers, Delays delays) implements TimerJob {
    @Override
    public Workload open(Supplier<Scheduler<?>> schedulers) {
        return () -> {
            // A new one each time, because most queues keep the arrays that they have grown.
            try (Scheduler<?> scheduler = schedulers.get()) {
                return measure(scheduler);
            }
        };
    }

    @Override
    public List<Object> driverArguments() {
        return List.of("footprint", timers);
    }

    private <H> Sample measure(Scheduler<H> scheduler) {
        List<H> handles = new ArrayList<>(timers);
        Countdown task = Countdown.endless();
        long before = liveBytes(scheduler);
        scheduler.runAtHome(() -> {
            while (handles.size() < timers) {
                handles.add(scheduler.schedule(task, delays.shortest()));
            }
            return false;
        });
        double bytes = (double) (liveBytes(scheduler) - before);
        scheduler.runAtHome(() -> {
            // Newest first, which is the cheap end of a heap.
            Check.equal(timers, scheduler.cancelAll(handles.reversed()), "timers that were pending");
            handles.clear();
            return false;
        });
        return new Sample(Map.of(Metric.FOOTPRINT, bytes / timers));
    }

    private static long liveBytes(Scheduler<?> scheduler) {
        scheduler.drain();
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
