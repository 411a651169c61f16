package io.tickloop.core;

import io.tickloop.core.monitor.PendingCounts;
import io.tickloop.core.support.Padded;
import io.tickloop.core.support.StepTimer;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The lanes by which other threads tell the loop of changed events: those of one priority's timers, or that of all
 * watchers. A thread always uses the same one, so its changes keep their order, and threads with different lanes share
 * no cache line. A lane is made when it is first used.
 *
 * <p>Any thread may call {@link #mine} and the questions at the end. The rest needs the loop's lock.
 */
final class ChangeLanes extends Padded {
    /** Enough that the threads which run at one time rarely share a lane. It is a power of two. */
    static final int FOR_TIMERS =
            Math.min(Math.max(8, 2 * Integer.highestOneBit(Runtime.getRuntime().availableProcessors())), 64);

    /** Taking in costs far less than a callback, so this is above a batch's default. */
    static final int ENTRIES_PER_STEP = 8192;

    private final SubmissionLimit limit;

    // Both are replaced when a lane is made.
    private volatile @Nullable Lane[] byThread;
    private volatile Lane[] inUse = {};

    /** Pending timers that a guest has taken in to make room. They count against the limit until their turn comes. */
    private volatile long takenEarly;

    /** What is left of a step that has run out of time, and that later turns have to finish. */
    private long stepLeft;

    /** Rotates, so that a flood in one lane shuts out no other. */
    private int firstLane;

    // What the last step came across.
    private boolean behind;
    private boolean outOfTime;
    private boolean atHole;
    private boolean sawCancel;
    private boolean tookAny;

    ChangeLanes(SubmissionLimit limit, int count) {
        this.limit = limit;
        this.byThread = new Lane[count];
    }

    /** The calling thread's lane. */
    Lane mine() {
        @Nullable Lane[] lanes = byThread;
        int index = (int) Thread.currentThread().getId() & (lanes.length - 1);
        Lane lane = lanes[index];
        return lane != null ? lane : open(index);
    }

    private synchronized Lane open(int index) {
        Lane lane = byThread[index];
        if (lane == null) {
            Lane[] grown = Arrays.copyOf(inUse, inUse.length + 1);
            @Nullable Lane[] assigned = byThread.clone();
            lane = limit.newLane();
            assigned[index] = lane;
            grown[inUse.length] = lane;
            inUse = grown;
            byThread = assigned;
        }
        return lane;
    }

    // ---- Under the lock.

    /** The loop's step: takes in a bounded amount, with no more than so many pending events. Returns their number. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // It changes only under the lock.
    int takeSome(int mostPending, StepTimer timer) {
        int earlier = (int) Math.min(takenEarly, mostPending);
        if (earlier > 0) {
            takenEarly -= earlier;
        }
        long entries = stepLeft > 0 ? stepLeft : ENTRIES_PER_STEP;
        stepLeft = 0; // If this runs out of memory, the due timers have to run, since they may make the room.
        long polled = polled();
        int pending = earlier + take(entries, mostPending - earlier, timer);
        stepLeft = outOfTime ? entries - (polled() - polled) : 0;
        behind |= takenEarly > 0;
        return pending;
    }

    /** Takes in all that is not behind a hole. */
    void takeAll() {
        stepLeft = 0;
        take(Long.MAX_VALUE, Integer.MAX_VALUE, null);
    }

    /** A producer's step at the limit, which drops what was cancelled. Returns whether it took anything. */
    boolean takeEarly(PendingCounts counts) {
        long polled = polled();
        long timers = counts.timers();
        try {
            take(ENTRIES_PER_STEP, Integer.MAX_VALUE, null);
        } finally {
            takenEarly = Math.max(0, takenEarly + counts.timers() - timers);
        }
        return polled() > polled;
    }

    /**
     * It takes only what was there when it came to a lane: following a producer entry by entry would have the two fight
     * over every cache line.
     */
    private int take(long mostEntries, int mostPending, @Nullable StepTimer timer) {
        Lane[] lanes = inUse;
        long entriesLeft = mostEntries;
        int pending = 0;
        behind = false;
        outOfTime = false;
        atHole = false;
        tookAny = false;
        for (int i = 0; i < lanes.length; i++) {
            Lane lane = lanes[(firstLane + i) % lanes.length];
            long waiting = lane.offered() - lane.polled();
            if (waiting > 0) {
                long polled = lane.polled();
                pending += takeFrom(lane, outOfTime ? 0 : Math.min(waiting, entriesLeft), mostPending - pending, timer);
                long taken = lane.polled() - polled;
                entriesLeft -= taken;
                noteRest(lane, taken < waiting);
            }
        }
        if (behind) {
            firstLane = (firstLane + 1) % lanes.length;
        }
        tookAny = pending > 0;
        return pending;
    }

    private int takeFrom(Lane lane, long entries, int mostPending, @Nullable StepTimer timer) {
        int pending = 0;
        long taken = 0;
        for (; taken < entries && pending < mostPending; taken++) {
            if (timer != null && timer.isOver(taken)) {
                outOfTime = true;
                break;
            }
            var entry = (Timed) lane.relaxedPeek();
            if (entry == null) {
                break;
            }
            pending += entry.takeIn() ? 1 : 0;
            lane.relaxedPoll(); // Last, so that a full heap loses nothing.
        }
        sawCancel |= pending < taken;
        return pending;
    }

    private void noteRest(Lane lane, boolean hasRest) {
        lane.pilesUpAt = lane.polled() + limit.pile;
        if (hasRest && lane.relaxedPeek() == null) {
            atHole = true;
        } else if (hasRest) {
            behind = true;
        }
    }

    /** Whether a step has run out of time, so that the lanes may have earlier deadlines than the timer queue. */
    boolean isInStep() {
        return stepLeft > 0;
    }

    /** Whether the last step left entries that it could have taken. */
    boolean isBehind() {
        return behind;
    }

    /** Whether the last step may have taken an add, and missed an earlier one in a lane that it had passed. */
    boolean mayHaveMissed() {
        return tookAny && !behind && inUse.length > 1;
    }

    boolean isAtHole() {
        return atHole;
    }

    /** Whether anything cancelled has been taken in since the last call. */
    boolean takeSawCancel() {
        boolean saw = sawCancel;
        sawCancel = false;
        return saw;
    }

    /** For the close: shows the entries that can be reached, and forgets them. */
    void drain(Consumer<Object> action) {
        for (Lane lane : inUse) {
            for (Object entry = lane.relaxedPeek(); entry != null; entry = lane.relaxedPeek()) {
                action.accept(entry);
                lane.relaxedPoll();
            }
        }
        takenEarly = 0;
    }

    // ---- Any thread.

    Lane[] inUse() {
        return inUse;
    }

    long takenEarly() {
        return takenEarly;
    }

    long polled() {
        long sum = 0;
        for (Lane lane : inUse) {
            sum += lane.polled();
        }
        return sum;
    }

    long size() {
        long sum = -polled();
        for (Lane lane : inUse) {
            sum += lane.offered();
        }
        return sum;
    }
}
