package io.tickloop.bench.timers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Dice;
import io.tickloop.bench.measure.Meter;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Workload;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Runs an {@link Expiry}. Not every peer's thread can be held back, so the deadlines lie far enough ahead for the
 * set-up and a collection to end first, and the meter starts just before them. A loop makes no turn until then, so it
 * cannot sort anything in advance.
 */
final class ExpiryWorkload implements Workload {
    private static final long HEAD_START = MILLISECONDS.toNanos(5);
    private static final int MOST_AUDITED = 100_000;

    private final Expiry job;
    private final Scheduler<?> scheduler;
    private final Dice dice = new Dice();

    /** How long the set-up may take. It follows the time that the last one took. */
    private long lead;

    private @Nullable Meter meter;

    ExpiryWorkload(Expiry job, Scheduler<?> scheduler) {
        this.job = job;
        this.scheduler = scheduler;
        lead = firstLead(job.timers());
    }

    private static long firstLead(int timers) {
        return MILLISECONDS.toNanos(40) + timers * 1_000L;
    }

    /** In a JVM's second round, the collector's young generation is still small enough to rearrange the timers. */
    @Override
    public void warmUp() {
        round();
        round();
    }

    @Override
    public Sample round() {
        while (true) {
            Countdown task = new Countdown(job.timers());
            long firstDeadline = System.nanoTime() + lead;
            scheduler.runAtHome(() -> {
                meter = setUp(task, firstDeadline);
                return false;
            });
            task.await();
            Sample sample = meter == null ? null : meter.stop(job.timers());
            scheduler.drain();
            Check.equal(job.timers(), task.fired(), "timers that fired");
            task.checkNoneFiredBefore(firstDeadline);
            if (sample != null) {
                return sample;
            }
        }
    }

    /** Returns a running meter, or null if the set-up took too long for the round to count. */
    private @Nullable Meter setUp(Task task, long firstDeadline) {
        long start = System.nanoTime();
        for (int i = 0; i < job.timers(); i++) {
            scheduler.schedule(task, firstDeadline + job.delays().next(dice) - System.nanoTime());
        }
        scheduler.drainAtHome();
        System.gc();
        long end = System.nanoTime();
        lead = (end - start) * 3 / 2 + 2 * HEAD_START;
        if (firstDeadline - end < HEAD_START) {
            return null;
        }
        Scheduler.sleepUntil(firstDeadline - HEAD_START);
        return Meter.start();
    }

    @Override
    public void verify() {
        int timers = Math.min(job.timers(), MOST_AUDITED);
        Audit audit = new Audit(scheduler, timers);
        long firstDeadline = System.nanoTime() + 2 * firstLead(timers);
        CompletableFuture<Boolean> addedInTime = new CompletableFuture<>();
        scheduler.runAtHome(() -> {
            for (int i = 0; i < timers; i++) {
                audit.schedule(firstDeadline + job.delays().next(dice) - System.nanoTime());
            }
            addedInTime.complete(System.nanoTime() - firstDeadline < 0);
            return false;
        });
        audit.checkEachFiresOnceAndNotEarly();
        if (scheduler.firesInOrder() && addedInTime.join()) {
            audit.checkOrder();
        }
    }

    @Override
    public void close() {
        scheduler.close();
    }
}
