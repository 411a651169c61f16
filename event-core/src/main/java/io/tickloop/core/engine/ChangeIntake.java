package io.tickloop.core.engine;

import io.tickloop.core.support.Shortage;
import io.tickloop.core.support.StepTimer;

/**
 * Takes the events that other threads have changed out of one lane, and has each indexed. It belongs to the loop's
 * thread.
 *
 * <p>A step takes what was there when it began, up to a bound. It does not go on to what arrives meanwhile: following a
 * producer entry by entry would have the two fight over every cache line.
 */
final class ChangeIntake {
    /** Taking in costs far less than a callback, so this is above a batch's default. */
    private static final int ENTRIES_PER_STEP = 8192;

    private final Lane lane;
    private final EventIndex index;
    private final Shortage shortage;
    private final StepTimer step;

    /** How many had been offered when the step began, and the position at which it ends. */
    private long seen;

    private long end;

    /** Set when a step runs out of time. Later turns finish it, and only then may the level's timers expire again. */
    private boolean stepGoesOn;

    private boolean blocked;
    private boolean sawCancel;

    ChangeIntake(Lane lane, LoopSide loop) {
        this.lane = lane;
        this.index = loop.index;
        this.shortage = loop.shortage;
        this.step = new StepTimer(loop.clock);
    }

    void beginStep() {
        seen = lane.offered();
        if (!stepGoesOn) {
            end = Math.min(seen, lane.taken() + ENTRIES_PER_STEP);
        }
    }

    /** Takes entries up to the step's end, but no more than so many added events. Returns whether there were any. */
    boolean takeSome(int mostAdds) {
        long waiting = end - lane.taken();
        blocked = (lane.hasReturned() || lane.hasSpare()) && shortage.isPausing() && !mayGoOnInShortage(waiting);
        if (blocked) {
            return false;
        }
        int adds = 0;
        int taken = 0;
        for (; taken < waiting && adds < mostAdds && !blocked; taken++) {
            if (step.isOver(taken)) {
                stepGoesOn = mostAdds == Integer.MAX_VALUE;
                break;
            }
            adds += takeNext() ? 1 : 0;
        }
        offerSpare();
        return taken > (blocked ? 1 : 0);
    }

    /** Taking entries out is what makes room for the spare ones. */
    private boolean mayGoOnInShortage(long waiting) {
        return !lane.hasReturned() && waiting > 0;
    }

    /** Takes in all that can be reached, however long that takes. */
    void takeAll() {
        blocked = false;
        seen = lane.offered();
        end = seen;
        for (long left = end - lane.taken(); left > 0 && !blocked; left--) {
            takeNext();
        }
        sawCancel = false;
    }

    /** Returns whether it was an event that is added. */
    private boolean takeNext() {
        Object entry = lane.poll();
        if (entry == null) {
            blocked = true;
            return false;
        }
        try {
            if (!(entry instanceof CoreEvent event)) {
                ((Runnable) entry).run();
                return false;
            }
            boolean added = StateWord.isAdded(event.clear(StateWord.SUBMITTED));
            sawCancel |= !added;
            index.update(event);
            return added;
        } catch (VirtualMachineError error) {
            lane.putBack(entry);
            shortage.note(error);
            blocked = true;
            return false;
        }
    }

    private void offerSpare() {
        if (lane.hasSpare() && !blocked && !shortage.isPausing()) {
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
