package io.tickloop.bench.timers;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Dice;
import io.tickloop.bench.measure.Meter;
import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Workload;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Another thread adds short timers at a steady rate, until all have fired. It adds those that are owed and then sleeps,
 * since spinning would take a core and drown the CPU time, which is that of the whole process.
 *
 * @param timers how many make a round
 * @param pace the nanoseconds from one add to the next on average
 */
public record Paced(int timers, long pace, Delays delays) implements TimerJob {
    private static final long SLEEP = MICROSECONDS.toNanos(50);

    /** Timing a timer costs about as much as scheduling it, so only one in so many is timed. */
    private static final int TIMED_EVERY = 10;

    @Override
    public Workload open(Supplier<Scheduler<?>> schedulers) {
        return new Run(this, schedulers.get());
    }

    private record Run(Paced job, Scheduler<?> scheduler) implements Workload {
        @Override
        public Sample round() {
            Countdown all = new Countdown(job.timers());
            LatenessLog log = new LatenessLog();
            WakeUps wakeUps = new WakeUps(scheduler);
            Meter meter = Meter.start();
            long producing = produce(all, log);
            all.await();
            Sample sample = wakeUps.addTo(meter.stop(job.timers()));
            scheduler.drain();
            Check.equal(job.timers(), all.fired(), "timers that fired");
            Check.equal(Math.ceilDiv(job.timers(), TIMED_EVERY), log.count(), "timers that were timed");
            return log.addTo(sample).with(Metric.PACE, 1e3 * job.timers() / producing);
        }

        /** Returns how long it took. */
        private long produce(Countdown all, LatenessLog log) {
            Dice dice = new Dice();
            long start = System.nanoTime();
            int added = 0;
            while (added < job.timers()) {
                LockSupport.parkNanos(SLEEP);
                long owed = Math.min(job.timers(), (System.nanoTime() - start) / job.pace());
                for (; added < owed; added++) {
                    long delay = job.delays().next(dice);
                    Task task = added % TIMED_EVERY == 0 ? new Timed(System.nanoTime() + delay, log, all) : all;
                    scheduler.schedule(task, delay);
                }
            }
            return System.nanoTime() - start;
        }

        @Override
        public void close() {
            scheduler.close();
        }
    }

    private static final class Timed extends Task {
        private final long deadline;
        private final LatenessLog log;
        private final Countdown all;

        Timed(long deadline, LatenessLog log, Countdown all) {
            this.deadline = deadline;
            this.log = log;
            this.all = all;
        }

        @Override
        void fire() {
            log.record(deadline);
            all.fire();
        }
    }
}
