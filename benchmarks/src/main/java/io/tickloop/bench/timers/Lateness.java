package io.tickloop.bench.timers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Meter;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Workload;
import java.util.List;
import java.util.function.Supplier;

/**
 * One timer at a time, each added by the callback of the last. Its lateness runs from the clock reading before the add,
 * plus the delay, to the reading in its callback.
 *
 * @param timers how many make a round
 */
public record Lateness(Delays delays, int timers) implements TimerJob {
    /** A round has too few timers to get the code compiled, so the warm-up begins with very short ones. */
    private static final long WARM_UP_DELAY = 10_000;

    private static final int WARM_UP_SERIES = 20;
    private static final long WARM_UP_PART = MILLISECONDS.toNanos(300);

    @Override
    public Workload open(Supplier<Scheduler<?>> schedulers) {
        return new Run(this, schedulers.get());
    }

    @Override
    public List<Object> driverArguments() {
        return List.of("lateness", timers);
    }

    private record Run(Lateness job, Scheduler<?> scheduler) implements Workload {
        @Override
        public void warmUp() {
            for (long delay : List.of(WARM_UP_DELAY, job.delays().shortest())) {
                long end = System.nanoTime() + WARM_UP_PART;
                while (System.nanoTime() - end < 0) {
                    new Series(scheduler, delay, WARM_UP_SERIES).measure();
                }
            }
        }

        @Override
        public Sample round() {
            return new Series(scheduler, job.delays().shortest(), job.timers()).measure();
        }

        @Override
        public void close() {
            scheduler.close();
        }
    }

    private static final class Series extends Task {
        private final LatenessLog log = new LatenessLog();
        private final Countdown ended = new Countdown(1);
        private final Scheduler<?> scheduler;
        private final long delay;
        private final int timers;
        private long deadline;

        Series(Scheduler<?> scheduler, long delay, int timers) {
            this.scheduler = scheduler;
            this.delay = delay;
            this.timers = timers;
        }

        Sample measure() {
            Meter meter = Meter.start();
            scheduler.runAtHome(() -> {
                addNext();
                return false;
            });
            ended.await();
            Sample sample = meter.stop(timers);
            Check.equal(timers, log.count(), "timers that fired");
            return log.addTo(sample);
        }

        private void addNext() {
            deadline = System.nanoTime() + delay;
            scheduler.schedule(this, delay);
        }

        @Override
        void fire() {
            log.record(deadline);
            if (log.count() < timers) {
                addNext();
            } else {
                ended.fire();
            }
        }
    }
}
