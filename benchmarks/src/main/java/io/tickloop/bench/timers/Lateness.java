package io.tickloop.bench.timers;

import static java.util.concurrent.TimeUnit.MINUTES;

import io.tickloop.bench.measure.Meter;
import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Workload;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;

/**
 * One timer at a time, each added by the callback of the last. Its lateness runs from the clock reading before the add,
 * plus the delay, to the reading in its callback.
 *
 * @param round how long a round lasts
 */
public record Lateness(Delays delays, Duration round) implements TimerJob {
    /** A round has too few timers to get the code compiled, so a run of very short ones comes first. */
    private static final long WARM_UP_DELAY = 10_000;

    @Override
    public Workload open(Supplier<Scheduler<?>> schedulers) {
        Scheduler<?> scheduler = schedulers.get();
        new Series(scheduler, WARM_UP_DELAY, round).measure();
        return new Run(this, scheduler);
    }

    @Override
    public List<Object> driverArguments() {
        return List.of("lateness", round.toNanos());
    }

    private record Run(Lateness job, Scheduler<?> scheduler) implements Workload {
        @Override
        public Sample round() {
            return new Series(scheduler, job.delays().shortest(), job.round()).measure();
        }

        @Override
        public void close() {
            scheduler.close();
        }
    }

    private static final class Series extends Task {
        private final Histogram lateness = new Histogram(MINUTES.toNanos(2), 3);
        private final Countdown ended = new Countdown(1);
        private final Scheduler<?> scheduler;
        private final long delay;
        private final long end;
        private long deadline;
        private int early;

        Series(Scheduler<?> scheduler, long delay, Duration length) {
            this.scheduler = scheduler;
            this.delay = delay;
            end = System.nanoTime() + length.toNanos();
        }

        Sample measure() {
            Meter meter = Meter.start();
            scheduler.runAtHome(() -> {
                addNext();
                return false;
            });
            ended.await();
            return meter.stop(lateness.getTotalCount()).withLatencies(lateness).with(Metric.EARLY, early);
        }

        private void addNext() {
            deadline = System.nanoTime() + delay;
            scheduler.schedule(this, delay);
        }

        @Override
        void fire() {
            long now = System.nanoTime();
            early += now - deadline < 0 ? 1 : 0;
            lateness.recordValue(Math.max(0, now - deadline));
            if (now - end < 0) {
                addNext();
            } else {
                ended.fire();
            }
        }
    }
}
