package io.tickloop.core.dispatch;

import io.tickloop.core.event.CoreEvent;
import io.tickloop.core.event.StateWord;
import io.tickloop.core.inbox.Lane;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Shortage;
import io.tickloop.core.support.StepTimer;

/**
 * Takes the events that other threads have changed out of one lane, and has each indexed. It belongs to the loop's
 * thread.
 *
 * <p>A step takes what was there when it began, up to a bound. It does not go on to what arrives meanwhile: following a
 * producer entry by entry would have the two fight over every cache line.
 *
 * <p>If an add cannot be filed for lack of memory, the cancels behind it may be what frees some. So that add, and the
 * others in the lane at that time, go to its back to wait until the {@link Shortage}'s pause is over.
 */
final class ChangeIntake {
    /** Taking in costs far less than a callback, so this is above a batch's default. */
    private static final int ENTRIES_PER_STEP = 8192;

    private static final long NO_FAILURE = -1;

    private final Lane lane;
    private final boolean holdsExpiry;
    private final EventIndex index;
    private final Shortage shortage;
    private final StepTimer step;

    /** How many had been offered when the step began, and the position at which it ends. */
    private long seen;

    private long end;

    /** Set when a step runs out of time. Later turns finish it, and only then may the level's timers expire again. */
    private boolean stepGoesOn;

    /** After a failure, and until the pause is over, nothing is taken from this position on. */
    private long failureEnd = NO_FAILURE;

    private boolean blocked;
    private boolean sawCancel;

    ChangeIntake(Lane lane, boolean holdsExpiry, EventIndex index, Shortage shortage, LoopClock clock) {
        this.lane = lane;
        this.holdsExpiry = holdsExpiry;
        this.index = index;
        this.shortage = shortage;
        this.step = new StepTimer(clock);
    }

    void beginStep() {
        seen = lane.offered();
        if (!stepGoesOn) {
            end = Math.min(seen, lane.taken() + ENTRIES_PER_STEP);
        }
    }

    /** Takes entries up to the step's end, but no more than so many added events. Returns whether it took any. */
    boolean takeSome(int mostAdds) {
        forgetOldFailure();
        long start = lane.taken();
        int adds = 0;
        for (int taken = 0; start + taken < end && adds < mostAdds && !blocked; taken++) {
            if (step.isOver(taken)) {
                stepGoesOn = holdsExpiry && mostAdds == Integer.MAX_VALUE;
                break;
            }
            adds += takeNext() ? 1 : 0;
        }
        offerSpare();
        return lane.taken() > start;
    }

    /** Takes in all that can be reached, however long that takes. */
    void takeAll() {
        forgetOldFailure();
        seen = lane.offered();
        end = seen;
        for (long left = end - lane.taken(); left > 0 && !blocked; left--) {
            takeNext();
        }
        sawCancel = false;
    }

    private void forgetOldFailure() {
        blocked = false;
        if (failureEnd != NO_FAILURE && !shortage.isPausing()) {
            failureEnd = NO_FAILURE;
        }
    }

    /** Returns whether it was an event that is added. */
    private boolean takeNext() {
        Object entry = failureEnd != NO_FAILURE && lane.taken() >= failureEnd ? null : lane.peek();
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
            shortage.note(error);

            // The next round sends an event to the back. If that is what has failed, the lane has to wait.
            failureEnd = failureEnd == NO_FAILURE && entry instanceof CoreEvent ? lane.offered() : lane.taken();
        }
        return added;
    }

    private boolean take(CoreEvent event) {
        if (failureEnd != NO_FAILURE && StateWord.isAdded(event.word())) {
            lane.offer(event);
            return false;
        }
        long word = event.clear(StateWord.SUBMITTED);
        boolean added = StateWord.isAdded(word);
        sawCancel |= !added;
        index.update(event, word);
        return added;
    }

    private void offerSpare() {
        if (lane.hasSpare() && !shortage.isPausing()) {
            try {
                lane.offerSpare();
                seen = lane.offered();
            } catch (OutOfMemoryError error) {
                shortage.note(error);
            }
        }
    }

    /** Asked once a turn. While a step goes on, the lane may have earlier deadlines than the timer queue. */
    boolean letsTimersExpire() {
        stepGoesOn &= !blocked && lane.taken() < end;
        return !stepGoesOn;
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
