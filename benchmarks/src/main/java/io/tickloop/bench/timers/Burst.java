package io.tickloop.bench.timers;

import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Dice;
import io.tickloop.bench.measure.Meter;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Workload;
import java.util.List;
import java.util.function.Supplier;

/** Another thread adds short timers as fast as it can, until all have fired. */
public record Burst(int timers, Delays delays) implements TimerJob {
    private static final int MOST_AUDITED = 100_000;

    @Override
    public Workload open(Supplier<Scheduler<?>> schedulers) {
        return new Run(this, schedulers.get());
    }

    @Override
    public List<Object> driverArguments() {
        return List.of("burst", timers);
    }

    private record Run(Burst job, Scheduler<?> scheduler) implements Workload {
        @Override
        public Sample round() {
            Countdown task = new Countdown(job.timers());
            Meter meter = Meter.start();
            produce(task);
            task.await();
            Sample sample = meter.stop(job.timers());
            scheduler.drain();
            Check.equal(job.timers(), task.fired(), "timers that fired");
            return sample;
        }

        private void produce(Task task) {
            Dice dice = new Dice();
            for (int i = 0; i < job.timers(); i++) {
                scheduler.schedule(task, job.delays().next(dice));
            }
        }

        @Override
        public void verify() {
            int timers = Math.min(job.timers(), MOST_AUDITED);
            Audit audit = new Audit(scheduler, timers);
            Dice dice = new Dice();
            for (int i = 0; i < timers; i++) {
                audit.schedule(job.delays().next(dice));
            }
            audit.checkEachFiresOnceAndNotEarly();
        }

        @Override
        public void close() {
            scheduler.close();
        }
    }
}
