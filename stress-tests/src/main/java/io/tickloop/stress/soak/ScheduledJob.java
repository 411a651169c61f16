package io.tickloop.stress.soak;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One task that a producer has scheduled on the executor. It checks each run itself, on the loop's thread. */
final class ScheduledJob {
    enum Kind {
        ONCE,
        FIXED_RATE,
        FIXED_DELAY
    }

    private static final long PERIOD = TimeUnit.MILLISECONDS.toNanos(1);

    /** How often a periodic task has to run, unless it is cancelled early. */
    private static final int TICKS = 2;

    private final Audit audit;
    private final Kind kind;
    private final Future<?> future;

    // Written by the loop, once the task is scheduled.
    private long earliest;
    private volatile int runs;

    // Written by the producer.
    private volatile int mostRuns;
    private volatile @Nullable Thread waiter;

    ScheduledJob(ScheduledExecutorService executor, Audit audit, Kind kind, long delay) {
        this.audit = audit;
        this.kind = kind;
        this.earliest = System.nanoTime() + delay;
        this.mostRuns = kind == Kind.ONCE ? 1 : Integer.MAX_VALUE;
        audit.jobs.increment();
        this.future = switch (kind) {
            case ONCE -> executor.schedule(this::run, delay, TimeUnit.NANOSECONDS);
            case FIXED_RATE -> executor.scheduleAtFixedRate(this::run, delay, PERIOD, TimeUnit.NANOSECONDS);
            case FIXED_DELAY -> executor.scheduleWithFixedDelay(this::run, delay, PERIOD, TimeUnit.NANOSECONDS);
        };
    }

    private void run() {
        long now = System.nanoTime();
        int before = runs;
        if (now - earliest < 0) {
            audit.fail(new AssertionError("Early: a " + kind + " task ran " + (earliest - now) + " ns too soon"));
        }
        if (before >= mostRuns) {
            audit.fail(new AssertionError("Doubled: a " + kind + " task ran again, or after its cancel"));
        }
        earliest = (kind == Kind.FIXED_RATE ? earliest : now) + PERIOD;
        runs = before + 1;
        LockSupport.unpark(waiter);
    }

    void cancel(boolean interrupt) {
        if (future.cancel(interrupt)) {
            mostRuns = Math.min(mostRuns, runs + 1); // A run that has begun goes on.
        } else if (!future.isCancelled()) {
            checkSucceeded();
        }
    }

    /** Waits for the runs that it is owed, and leaves it done. */
    void settle() throws InterruptedException {
        if (future.isCancelled()) {
            return;
        }
        if (kind == Kind.ONCE) {
            Audit.awaitDone(future, "Lost: a scheduled task has not finished");
            checkSucceeded();
            return;
        }
        waiter = Thread.currentThread();
        Audit.await(() -> runs >= TICKS, "Lost: a periodic task has stopped");
        waiter = null;
        cancel(false);
    }

    private void checkSucceeded() {
        if (kind != Kind.ONCE || runs != 1 || future.state() != Future.State.SUCCESS) {
            throw new AssertionError("A " + kind + " task has ended as " + future.state() + " after " + runs + " runs");
        }
    }
}
