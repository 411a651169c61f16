package io.tickloop.bench.timers;

import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Meter;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/**
 * Other threads each add a timer and cancel their thousandth last, until the scheduler has dealt with all of it. While
 * they do, the harness writes nothing that they share: each has its own timers and counts, and the task never runs.
 *
 * @param operations the adds of one round, of all threads together
 */
public record Producers(Kind kind, int threads, int operations, Delays delays) implements TimerJob {
    private static final int WINDOW = 1_000;

    /** The kind of the threads. Virtual ones are new in each round. */
    public enum Kind {
        PLATFORM,
        VIRTUAL
    }

    @Override
    public Workload open(Supplier<Scheduler<?>> schedulers) {
        return new Run<>(this, schedulers.get());
    }

    @Override
    public List<Object> driverArguments() {
        return List.of("producers", threads, operations, WINDOW);
    }

    private static final class Run<H> implements Workload {
        private final Producers job;
        private final Scheduler<H> scheduler;
        private final ExecutorService producers;
        private final Countdown task = Countdown.endless();

        Run(Producers job, Scheduler<H> scheduler) {
            this.job = job;
            this.scheduler = scheduler;
            producers = job.kind() == Kind.VIRTUAL
                    ? Executors.newVirtualThreadPerTaskExecutor()
                    : Executors.newFixedThreadPool(job.threads());
        }

        @Override
        public Sample round() {
            List<Future<Long>> shares = new ArrayList<>();
            CountDownLatch producing = new CountDownLatch(job.threads());
            Meter meter = Meter.start();
            for (int i = 0; i < job.threads(); i++) {
                shares.add(producers.submit(() -> produceAndDrain(producing)));
            }
            long cancelled = shares.stream().mapToLong(Check::completes).sum();
            Sample sample = meter.stop(job.operations());
            Check.equal(job.operations(), cancelled, "timers that were cancelled");
            Check.equal(0, task.fired(), "timers that fired");
            return sample;
        }

        /**
         * A scheduler may have a queue for each thread, so only a thread's own last timer shows that its others were
         * dealt with. That timer wakes the scheduler, and so waits until no thread is producing.
         */
        private long produceAndDrain(CountDownLatch producing) throws InterruptedException {
            long cancelled;
            try {
                cancelled = produce(job.operations() / job.threads());
            } finally {
                producing.countDown();
            }
            producing.await();
            scheduler.drain();
            return cancelled;
        }

        private long produce(int adds) {
            long delay = job.delays().shortest();
            List<H> window = new ArrayList<>(WINDOW);
            while (window.size() < WINDOW) {
                window.add(scheduler.schedule(task, delay));
            }
            long cancelled = 0;
            for (int i = WINDOW; i < adds; i++) {
                cancelled += scheduler.replace(window, i % WINDOW, task, delay) ? 1 : 0;
            }
            return cancelled + scheduler.cancelAll(window);
        }

        @Override
        public void close() {
            producers.close();
            scheduler.close();
        }
    }
}
