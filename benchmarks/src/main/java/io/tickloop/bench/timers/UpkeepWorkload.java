package io.tickloop.bench.timers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Dice;
import io.tickloop.bench.measure.Meter;
import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Runs an {@link Upkeep}. The timers live through all rounds, so the queue and the Java heap age as in a server. */
final class UpkeepWorkload<H> implements Workload, Batches {
    private static final int BATCH = 1_000;

    /** Larger, so that the harness's own wake-ups cost next to nothing. */
    private static final int PACED_BATCH = 5_000;

    private final Upkeep job;
    private final Scheduler<H> scheduler;
    private final List<H> timers;
    private final int[] shuffled;
    private final Dice dice = new Dice();
    private final Countdown task = Countdown.endless();
    private final long createdAt = System.nanoTime();

    private int cursor;
    private int done;
    private long roundStart;
    private long foundNotPending;

    UpkeepWorkload(Upkeep job, Scheduler<H> scheduler) {
        this.job = job;
        this.scheduler = scheduler;
        timers = new ArrayList<>(job.pending());
        shuffled = IntStream.range(0, job.change() == Upkeep.Change.RESET_SHUFFLED ? job.pending() : 0)
                .toArray();
        scheduler.runAtHome(this::fillSome);
        scheduler.drain();
        System.gc();
    }

    private boolean fillSome() {
        int end = Math.min(timers.size() + BATCH, job.pending());
        while (timers.size() < end) {
            timers.add(scheduler.schedule(task, job.delays().next(dice)));
        }
        return end < job.pending();
    }

    @Override
    public Sample round() {
        long firedBefore = task.fired();
        done = 0;
        Meter meter = Meter.start();
        roundStart = System.nanoTime();
        scheduler.runAtHome(this);
        scheduler.drain();
        return meter.stop(done).with(Metric.FIRED, (double) (task.fired() - firedBefore));
    }

    @Override
    public boolean runNext() {
        int count = Math.min(job.pace() == 0 ? BATCH : PACED_BATCH, job.operations() - done);
        for (int i = 0; i < count; i++) {
            if (!change(pick(), job.delays().next(dice))) {
                foundNotPending++;
            }
        }
        done += count;
        return done < job.operations();
    }

    @Override
    public long pause() {
        return job.pace() == 0 ? 0 : Math.max(0, roundStart + done * job.pace() - System.nanoTime());
    }

    private boolean change(int index, long delay) {
        return job.change() == Upkeep.Change.REPLACE_OLDEST
                ? scheduler.replace(timers, index, task, delay)
                : scheduler.reset(timers, index, task, delay);
    }

    private int pick() {
        if (job.change() == Upkeep.Change.RESET_RANDOM) {
            return dice.index(job.pending());
        }
        int position = cursor;
        cursor = position + 1 == job.pending() ? 0 : position + 1;
        return job.change() == Upkeep.Change.REPLACE_OLDEST ? position : shuffleInto(position);
    }

    private int shuffleInto(int position) {
        int other = position + dice.index(shuffled.length - position);
        int picked = shuffled[other];
        shuffled[other] = shuffled[position];
        shuffled[position] = picked;
        return picked;
    }

    @Override
    public void verify() {
        scheduler.runAtHome(() -> {
            foundNotPending += timers.size() - scheduler.cancelAll(timers);
            return false;
        });
        scheduler.drain();
        // Not an equality: the JDK's futures report a cancel as successful while their task runs.
        Check.that(foundNotPending <= task.fired(), "A timer was neither pending nor had it fired");
        task.checkNoneFiredBefore(createdAt + job.delays().shortest());
        verifyResetPostpones();
    }

    private void verifyResetPostpones() {
        long delay = MILLISECONDS.toNanos(10);
        Countdown probe = new Countdown(1);
        CompletableFuture<Boolean> inTime = new CompletableFuture<>();
        long start = System.nanoTime();
        scheduler.runAtHome(() -> {
            timers.set(0, scheduler.schedule(probe, delay / 2));
            scheduler.reset(timers, 0, probe, delay);
            inTime.complete(System.nanoTime() - start < delay / 2);
            return false;
        });
        probe.await();
        if (inTime.join()) {
            probe.checkNoneFiredBefore(start + delay);
        }
    }

    @Override
    public void close() {
        scheduler.close();
    }
}
