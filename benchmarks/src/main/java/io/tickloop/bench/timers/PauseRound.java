package io.tickloop.bench.timers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Dice;
import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Setup;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * One round of a {@link Pause}, on a new base whose queue has yet to grow. It adds all timers and cancels them, then
 * adds them again, postpones them and lets them fire. The first pass tells how far off the deadlines of the second must
 * be for none to come before it is postponed.
 */
final class PauseRound {
    /** A callback makes so few changes that its own time is small beside a pause. */
    private static final int CHANGES_PER_CALLBACK = 100;

    private static final long FAR_OFF = MINUTES.toNanos(10);

    /** The time that a phase leaves the loop for work that it has put off, such as sweeping and shrinking. */
    private static final long SETTLING = MILLISECONDS.toNanos(5);

    private final Pause job;
    private final TickloopScheduler scheduler;
    private final EventBase base;
    private final TurnMeter turns;
    private final Event[] timers;
    private final Countdown task;
    private final Dice dice = new Dice();

    private PauseRound(Pause job, TickloopScheduler scheduler) {
        this.job = job;
        this.scheduler = scheduler;
        base = scheduler.base();
        timers = new Event[job.timers()];
        task = new Countdown(job.timers());
        turns = new TurnMeter(base);
    }

    static Sample run(Pause job, Setup setup) {
        for (int slack = 1; true; slack *= 2) {
            try (TickloopScheduler scheduler = new TickloopScheduler(setup, FAR_OFF)) {
                PauseRound round = new PauseRound(job, scheduler);
                long firstPass = round.addAndCancel();
                if (round.postponeAndFire(slack * firstPass)) {
                    return round.sample();
                }
            }
        }
    }

    /** Returns how long it took. */
    private long addAndCancel() {
        long start = System.nanoTime();
        long foundPending = changeAll(index -> {
            timers[index] = base.newTimer(task);
            return add(index, start + FAR_OFF);
        });
        Check.equal(0, foundPending, "new timers that were pending");
        Check.equal(job.timers(), changeAll(index -> timers[index].cancel()), "timers that were cancelled");
        return System.nanoTime() - start;
    }

    /** Returns false if the lead was too short for the round to count. */
    private boolean postponeAndFire(long lead) {
        long deadline = System.nanoTime() + lead;
        Check.equal(0, changeAll(index -> add(index, deadline)), "cancelled timers that were pending");

        // Past all the old deadlines, so that every timer moves later.
        long later = deadline + window() + SETTLING;
        long postponed = changeAll(index -> add(index, later));
        if (System.nanoTime() - deadline >= 0) {
            return false;
        }
        Check.equal(job.timers(), postponed, "timers that were postponed");

        task.await();
        settle();
        Check.equal(job.timers(), task.fired(), "timers that fired");
        task.checkNoneFiredBefore(later);
        return true;
    }

    /** Adds a timer in the window from the deadline on, and returns whether it was pending. */
    private boolean add(int index, long deadline) {
        return timers[index].addAt(deadline + dice.below(window()));
    }

    private long window() {
        return job.timers() * job.spacing();
    }

    /** Applies a change to each timer in order, and returns how many it found pending. */
    private long changeAll(IntPredicate change) {
        Changes changes = new Changes(change);
        if (job.source() == Pause.Source.CALLBACKS) {
            scheduler.runAtHome(changes);
        } else {
            Backoff.retrying(changes::runRest);
        }
        settle();
        return changes.foundPending;
    }

    private void settle() {
        scheduler.drain();
        Scheduler.sleepUntil(System.nanoTime() + SETTLING);
    }

    private Sample sample() {
        long longest = turns.takeLongest();
        Check.that(longest > 0, "No turn was timed");
        return new Sample(Map.of(Metric.TURN, longest / 1e6));
    }

    /** Goes through the timers. After a refusal, it goes on with the one that was refused. */
    private final class Changes implements Batches {
        private final IntPredicate change;
        private int next;
        private long foundPending;

        Changes(IntPredicate change) {
            this.change = change;
        }

        @Override
        public boolean runNext() {
            runUpTo(Math.min(next + CHANGES_PER_CALLBACK, timers.length));
            return next < timers.length;
        }

        void runRest() {
            runUpTo(timers.length);
        }

        private void runUpTo(int end) {
            for (; next < end; next++) {
                foundPending += change.test(next) ? 1 : 0;
            }
        }
    }
}
