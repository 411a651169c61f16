package io.tickloop.bench.timers;

import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Dice;
import io.tickloop.bench.measure.Meter;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Workload;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** A {@link Burst} of timers for an executor with several workers, which needs counts that threads can share. */
public record WorkersBurst(int count, Delays delays) implements TimerJob {
    private static final int MOST_AUDITED = 100_000;

    @Override
    public Workload open(Supplier<Scheduler<?>> schedulers) {
        Scheduler<?> scheduler = schedulers.get();
        return new Workload() {
            @Override
            public Sample round() {
                SharedCountdown task = new SharedCountdown(count);
                Dice dice = new Dice();
                Meter meter = Meter.start();
                for (int i = 0; i < count; i++) {
                    scheduler.schedule(task, delays.next(dice));
                }
                Check.completes(task.reached);
                Sample sample = meter.stop(count);
                scheduler.drain();
                Check.equal(0, task.left.get(), "tasks that have yet to run");
                return sample;
            }

            @Override
            public void verify() {
                int audited = Math.min(count, MOST_AUDITED);
                Audit audit = new Audit(scheduler, audited);
                Dice dice = new Dice();
                for (int i = 0; i < audited; i++) {
                    audit.schedule(delays.next(dice));
                }
                audit.checkEachFiresOnceAndNotEarly();
            }

            @Override
            public void close() {
                scheduler.close();
            }
        };
    }

    private static final class SharedCountdown extends Task {
        private final CompletableFuture<Boolean> reached = new CompletableFuture<>();
        private final AtomicLong left;

        SharedCountdown(long count) {
            left = new AtomicLong(count);
        }

        @Override
        void fire() {
            if (left.decrementAndGet() == 0) {
                reached.complete(true);
            }
        }
    }
}
