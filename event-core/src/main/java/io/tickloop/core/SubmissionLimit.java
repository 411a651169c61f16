package io.tickloop.core;

import io.tickloop.core.support.Padded;
import io.tickloop.core.support.Settings;
import io.tickloop.core.support.Text;
import java.util.Arrays;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Makes the lanes of a base, and bounds what waits in all of them together. It is thread-safe.
 *
 * <p>A count that all producers shared would cost them a third of their speed. So each lane is <em>allowed</em> a block
 * of positions at a time, and a producer only compares two numbers of its own lane. Before anybody is refused, the
 * unused blocks are taken back, and the timers that have been cancelled meanwhile are dropped.
 *
 * <p>Its monitor comes before the loop's lock.
 */
final class SubmissionLimit extends Padded {
    private static final int BLOCK = 4096;
    private static final int LARGEST_PILE = 8192;

    /** How many entries may gather in one lane behind a sleeping loop. Together they stay under half the limit. */
    final int pile;

    private final Engine engine;
    private final int limit;

    private volatile Lane[] lanes = {};
    private boolean holds;

    /** Whether the base is to close when it is idle, which makes the limit zero. */
    private boolean closing;

    /** The thread that ran the loop last. Plain, since a thread only asks whether it is this one. */
    private @Nullable Thread driver;

    SubmissionLimit(Engine engine, Settings settings) {
        this.engine = engine;
        this.limit = settings.submissionLimit;
        this.pile = Math.max(1, Math.min(LARGEST_PILE, limit / (2 * ChangeLanes.FOR_TIMERS * settings.priorities)));
    }

    /** It has a monitor of its own, since the caller may hold the loop's lock. */
    Lane newLane() {
        var lane = new Lane(pile);
        synchronized (engine) {
            Lane[] grown = Arrays.copyOf(lanes, lanes.length + 1);
            grown[lanes.length] = lane;
            lanes = grown;
        }
        return lane;
    }

    /** Throws if the caller may not offer to the lane any more. Otherwise it returns the lane's next position. */
    long check(Lane lane) {
        long position = lane.offered();
        if (position >= lane.allowedUpTo && !isDriver() && !makeRoom(lane)) {
            throw new RejectedExecutionException("The loop is " + limit + " submissions behind, which is its limit."
                    + " Try again later, look for a callback that blocks, or raise submissionLimit().");
        }
        return position;
    }

    /** Called after each offer. Those of the thread that drives the loop do not count. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // Only that thread writes it.
    void noteOffer(Lane lane) {
        if (isDriver()) {
            lane.exempt++;
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean isDriver() {
        return driver == Thread.currentThread();
    }

    synchronized void refuseAll() {
        closing = true;
        takeBackBlocks();
    }

    private void takeBackBlocks() {
        for (Lane lane : lanes) {
            lane.allowedUpTo = 0;
        }
    }

    private synchronized boolean makeRoom(Lane lane) {
        if (closing && holds) {
            throw new RejectedExecutionException("The base " + Text.quote(engine.name)
                    + " is closing once it is idle, and takes no more work from other threads");
        }
        if (tryAllow(lane)) {
            return true;
        }
        takeBackBlocks();
        while (!tryAllow(lane)) {
            if (!engine.levels.dropCancelledTimers()) {
                return tryAllow(lane);
            }
        }
        return true;
    }

    private boolean tryAllow(Lane lane) {
        long position = lane.offered();
        if (position < lane.allowedUpTo) {
            return true;
        }
        long free = holds ? limit - countHeld() : Integer.MAX_VALUE;
        if (free > 0) {
            lane.allowedUpTo = position + Math.min(BLOCK, (free + 1) / 2);
        }
        return free > 0;
    }

    /** What waits and counts, and what lanes have been allowed on top of that. */
    private long countHeld() {
        long held = engine.levels.timersTakenEarly();
        for (Lane lane : lanes) {
            long taken = lane.taken();
            long exempt = lane.exempt;
            // The offers that do not count are the exempt ones and the settled ones, which are at least all taken.
            lane.settled = Math.max(lane.settled, taken - exempt);
            held += Math.max(lane.offered(), lane.allowedUpTo) - exempt - lane.settled;
        }
        return held;
    }

    /** Notes the caller as the loop's driver. */
    void beginRun() {
        if (isDriver()) {
            return;
        }
        synchronized (this) {
            driver = Thread.currentThread();
            hold();
        }
    }

    /** At the first run or the start, the limit begins to hold, for what comes after. */
    synchronized void hold() {
        if (!holds) {
            holds = true;
            for (Lane lane : lanes) {
                lane.allowedUpTo = 0;
                lane.settled = lane.offered();
            }
        }
    }

    void close() {
        driver = null;
    }
}
