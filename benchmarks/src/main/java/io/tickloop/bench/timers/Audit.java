package io.tickloop.bench.timers;

import io.tickloop.bench.measure.Check;

/** Gives each timer a task of its own, which checks its deadline. That costs too much for a measured round. */
final class Audit {
    private final Scheduler<?> scheduler;
    private final Countdown all;
    private final long origin = System.nanoTime();

    private long latestDeadlineFired;
    private long early;
    private long repeated;
    private long outOfOrder;

    Audit(Scheduler<?> scheduler, int timers) {
        this.scheduler = scheduler;
        all = new Countdown(timers);
    }

    void schedule(long delay) {
        Probe probe = new Probe(now() + delay);
        scheduler.schedule(probe, delay);
        probe.deadlineAtMost = now() + delay;
    }

    void execute() {
        scheduler.execute(new Probe(now()));
    }

    void checkEachFiresOnceAndNotEarly() {
        all.await();
        scheduler.drain();
        Check.equal(0, early, "timers that fired early");
        Check.equal(0, repeated, "timers that fired twice");
    }

    /** Only for timers that were all added before the first of them was due. */
    void checkOrder() {
        Check.equal(0, outOfOrder, "timers that fired out of order");
    }

    private long now() {
        return System.nanoTime() - origin;
    }

    /** The scheduler reads the clock itself, so its deadline is only known to lie between two readings. */
    private final class Probe extends Task {
        private final long deadlineAtLeast;
        private volatile long deadlineAtMost = Long.MAX_VALUE;
        private boolean hasFired;

        Probe(long deadlineAtLeast) {
            this.deadlineAtLeast = deadlineAtLeast;
        }

        @Override
        void fire() {
            boolean isEarly = now() < deadlineAtLeast;
            // An executor may have several workers.
            synchronized (Audit.this) {
                early += isEarly ? 1 : 0;
                repeated += hasFired ? 1 : 0;
                outOfOrder += deadlineAtMost < latestDeadlineFired ? 1 : 0;
                latestDeadlineFired = Math.max(latestDeadlineFired, deadlineAtLeast);
                hasFired = true;
                all.fire();
            }
        }
    }
}
