package io.tickloop.bench.timers;

import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Dice;
import io.tickloop.bench.measure.Meter;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Workload;
import java.util.function.Supplier;

/** Another thread submits short timers or plain tasks as fast as it can, until all have run. */
public record Burst(Kind kind, int count, Delays delays) implements TimerJob {
    private static final int MOST_AUDITED = 100_000;

    /** What is submitted. */
    public enum Kind {
        TIMERS,
        TASKS
    }

    public static Burst ofTimers(int count, Delays delays) {
        return new Burst(Kind.TIMERS, count, delays);
    }

    public static Burst ofTasks(int count) {
        return new Burst(Kind.TASKS, count, new Delays(0, 0));
    }

    @Override
    public Workload open(Supplier<Scheduler<?>> schedulers) {
        return new Run(this, schedulers.get());
    }

    private record Run(Burst job, Scheduler<?> scheduler) implements Workload {
        @Override
        public Sample round() {
            Countdown task = new Countdown(job.count());
            Meter meter = Meter.start();
            produce(task);
            task.await();
            Sample sample = meter.stop(job.count());
            scheduler.drain();
            Check.equal(job.count(), task.fired(), "tasks that ran");
            return sample;
        }

        private void produce(Task task) {
            Dice dice = new Dice();
            for (int i = 0; i < job.count(); i++) {
                if (job.kind() == Kind.TASKS) {
                    scheduler.execute(task);
                } else {
                    scheduler.schedule(task, job.delays().next(dice));
                }
            }
        }

        @Override
        public void verify() {
            int audited = Math.min(job.count(), MOST_AUDITED);
            Audit audit = new Audit(scheduler, audited);
            Dice dice = new Dice();
            for (int i = 0; i < audited; i++) {
                if (job.kind() == Kind.TASKS) {
                    audit.execute();
                } else {
                    audit.schedule(job.delays().next(dice));
                }
            }
            audit.checkEachFiresOnceAndNotEarly();
        }

        @Override
        public void close() {
            scheduler.close();
        }
    }
}
