package io.tickloop.core.dispatch;

import io.tickloop.core.event.CoreEvent;
import io.tickloop.core.event.StateWord;
import io.tickloop.core.inbox.Lane;
import io.tickloop.core.inbox.Tracked;
import io.tickloop.core.support.Backoff;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.StepTimer;

/**
 * Takes the events that other threads have changed out of one lane, and has each indexed. It belongs to the loop's
 * thread.
 *
 * <p>A step takes what was there when it began, up to a bound. It does not go on to what arrives meanwhile: following a
 * producer entry by entry would have the two fight over every cache line.
 *
 * <p>If an add cannot be filed for lack of memory, the cancels behind it may be what frees some. So the adds that are
 * in the lane at that time go to its back, where they wait until the {@link Backoff}'s pause is over.
 */
final class ChangeIntake {
    /** Taking in costs far less than a callback, so this is above a batch's default. */
    private static final int ENTRIES_PER_STEP = 8192;

    private static final long NO_FAILURE = -1;

    private final Lane lane;
    private final boolean delaysExpiry;
    private final EventIndex index;
    private final Backoff backoff;
    private final StepTimer step;

    /** How many had been offered when the step began, and the position at which it ends. */
    private long seen;

    private long end;

    /** Set when a step runs out of time. Later turns finish it, and only then may the level's timers expire again. */
    private boolean stepUnfinished;

    /** After a failure, and until the pause is over, nothing is taken from this position on. */
    private long pauseAt = NO_FAILURE;

    private boolean blocked;
    private boolean sawCancel;

    ChangeIntake(Lane lane, boolean delaysExpiry, EventIndex index, Backoff backoff, LoopClock clock) {
        this.lane = lane;
        this.delaysExpiry = delaysExpiry;
        this.index = index;
        this.backoff = backoff;
        this.step = new StepTimer(clock);
    }

    void beginStep() {
        seen = lane.offered();
        if (!stepUnfinished) {
            end = Math.min(seen, lane.taken() + ENTRIES_PER_STEP);
        }
    }

    /** Takes entries up to the step's end, but no more than so many added events. Returns whether it took any. */
    boolean takeSome(int mostAdds) {
        forgetOldFailure();
        long start = lane.taken();
        if (start < end) {
            synchronized (lane.lock) {
                takeUpTo(start, mostAdds);
            }
        }
        flushOverflow();
        return lane.taken() > start;
    }

    private void takeUpTo(long start, int mostAdds) {
        int adds = 0;
        for (int taken = 0; start + taken < end && adds < mostAdds && !blocked; taken++) {
            if (step.isOver(taken)) {
                stepUnfinished = delaysExpiry && mostAdds == Integer.MAX_VALUE;
                break;
            }
            adds += takeNext() ? 1 : 0;
        }
    }

    /** Takes in all that can be reached, however long that takes. */
    void takeAll() {
        forgetOldFailure();
        seen = lane.offered();
        end = seen;
        synchronized (lane.lock) {
            for (long left = end - lane.taken(); left > 0 && !blocked; left--) {
                takeNext();
            }
        }
        sawCancel = false;
    }

    private void forgetOldFailure() {
        blocked = false;
        if (pauseAt != NO_FAILURE && !backoff.isPausing()) {
            pauseAt = NO_FAILURE;
        }
    }

    /** Returns whether it was an event that is added. */
    private boolean takeNext() {
        Object entry = pauseAt != NO_FAILURE && lane.taken() >= pauseAt ? null : lane.peek();
        if (entry == null) {
            blocked = true;
            return false;
        }
        boolean added = false;
        try {
            if (entry instanceof CoreEvent event) {
                added = take(event);
            } else {
                ((Runnable) entry).run();
            }
            lane.remove();
        } catch (OutOfMemoryError error) {
            backoff.note(error);

            // The next round sends an event to the back. If that is what has failed, the lane has to wait.
            pauseAt = pauseAt == NO_FAILURE && entry instanceof CoreEvent ? lane.offered() : lane.taken();
        }
        return added;
    }

    private boolean take(CoreEvent event) {
        if (pauseAt != NO_FAILURE && StateWord.isAdded(event.word())) {
            Tracked.leavesLane(event); // A thread that looks through the lane may not get as far as its back.
            lane.offer(event);
            return false;
        }
        long word = event.leaveInbox();
        boolean added = StateWord.isAdded(word);
        sawCancel |= !added;
        index.update(event, word);
        return added;
    }

    private void flushOverflow() {
        if (lane.hasOverflow() && !backoff.isPausing()) {
            try {
                lane.flushOverflow();
                seen = lane.offered();
            } catch (OutOfMemoryError error) {
                backoff.note(error);
            }
        }
    }

    /** Asked once a turn. While a step goes on, the lane may have earlier deadlines than the timer queue. */
    boolean letsTimersExpire() {
        stepUnfinished &= !blocked && lane.taken() < end;
        return !stepUnfinished;
    }

    /** Whether the last step left entries that it could have taken. */
    boolean isBehind() {
        return !blocked && lane.taken() < seen;
    }

    /** Whether the last step ended at a hole, or for lack of memory. */
    boolean isBlocked() {
        return blocked;
    }

    /** Whether other threads have cancelled anything since the last call. */
    boolean takeSawCancel() {
        boolean saw = sawCancel;
        sawCancel = false;
        return saw;
    }

    Lane lane() {
        return lane;
    }
}
