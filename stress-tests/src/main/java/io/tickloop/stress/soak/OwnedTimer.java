package io.tickloop.stress.soak;

import io.tickloop.CommonTimeout;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.stress.soak.Audit.PlannedFailure;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A one-shot timer that one producer calls, so that each run can be matched with the add that caused it.
 *
 * <p>The result of the next call tells how an add ended. True means cancelled or replaced. False means that the loop
 * has claimed it, so it is owed a run: the n-th such add gets the n-th run, which must not be before its deadline.
 */
final class OwnedTimer {
    private static final int THROW_EVERY = 500;

    /** Enough for the runs that are not yet matched: the unfinished ones, and that of the open add. */
    private static final int HISTORY = 4;

    /**
     * The runs that may be owed and not yet counted: one that the loop has claimed, and one that {@link #settle}
     * awaits.
     */
    private static final int UNFINISHED = 2;

    private final Audit audit;
    private final Event event;

    // Written by the loop. The count publishes the times.
    private final long[] runTimes = new long[HISTORY];
    private volatile int runs;

    // Written by the producer.
    private final long[] owedDeadlines = new long[HISTORY];
    private int owed;
    private int matched;
    private boolean open;
    private long openDeadline;
    private volatile @Nullable Thread waiter;

    OwnedTimer(EventBase base, Audit audit) {
        this.audit = audit;
        this.event = base.newTimer((self, ready) -> run());
    }

    private void run() throws PlannedFailure {
        long now = System.nanoTime();
        int before = runs;
        runTimes[before % HISTORY] = now;
        audit.ran.increment();
        runs = before + 1;
        LockSupport.unpark(waiter);
        if (ThreadLocalRandom.current().nextInt(THROW_EVERY) == 0) {
            throw audit.plannedFailure();
        }
    }

    void add(long delay) {
        long earliest = System.nanoTime() + delay;
        added(event.add(delay, TimeUnit.NANOSECONDS), earliest);
    }

    void add(CommonTimeout timeout) {
        long earliest = System.nanoTime() + timeout.duration().toNanos();
        added(event.add(timeout), earliest);
    }

    void addAt(long deadline) {
        added(event.addAt(deadline), deadline);
    }

    void cancel() {
        cancelled(event.cancel());
    }

    void cancelAndWait() throws InterruptedException {
        cancelled(event.cancelAndWait());
        if (matched != owed) {
            throw new AssertionError("cancelAndWait returned before the callback had run");
        }
    }

    /** Cancels the timer and gives it another priority, while the loop may still have it under the old one. */
    void moveTo(int priority) {
        cancel();
        event.priority(priority);
    }

    /** Whether the last add is for so far ahead that the producer cannot wait for it. */
    boolean isDueAfter(long time) {
        return open && openDeadline - time > 0;
    }

    /** Lets the last add run, and waits until every run that is owed has been checked. */
    void settle() {
        endOpenAdd(false);
        if (matched != owed) {
            waiter = Thread.currentThread();
            Audit.await(() -> runs >= owed, "Lost: an add has had no callback");
            waiter = null;
            matchRuns();
        }
        if (event.isPending()) {
            throw new AssertionError("A timer is pending although all its adds have ended");
        }
    }

    private void added(boolean wasPending, long deadline) {
        audit.adds.increment();
        if (wasPending) {
            audit.replaced.increment();
        }
        noteEnd(wasPending);
        open = true;
        openDeadline = deadline;
        matchRuns();
    }

    private void cancelled(boolean wasPending) {
        if (wasPending) {
            audit.cancelled.increment();
        }
        endOpenAdd(wasPending);
    }

    private void endOpenAdd(boolean withdrawn) {
        noteEnd(withdrawn);
        matchRuns();
    }

    private void noteEnd(boolean withdrawn) {
        if (withdrawn && !open) {
            throw new AssertionError("Doubled: a call returned true, but the last add had already ended");
        }
        if (open && !withdrawn) {
            owedDeadlines[owed % HISTORY] = openDeadline;
            owed++;
        }
        open = false;
    }

    private void matchRuns() {
        int seen = runs;
        if (seen > owed + (open ? 1 : 0)) {
            throw new AssertionError("Doubled: " + seen + " runs for " + owed + " adds that were left to run");
        }
        if (seen < owed - UNFINISHED) {
            throw new AssertionError("Lost: " + seen + " runs for " + owed + " adds that were left to run");
        }
        for (; matched < Math.min(seen, owed); matched++) {
            long early = owedDeadlines[matched % HISTORY] - runTimes[matched % HISTORY];
            if (early > 0) {
                throw new AssertionError("Early: a timer ran " + early + " ns before its deadline");
            }
        }
    }
}
