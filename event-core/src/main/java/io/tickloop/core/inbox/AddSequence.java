package io.tickloop.core.inbox;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Numbers the adds of a base, for the order among equal deadlines. An add that follows another has the higher number.
 *
 * <p>A number is the sum of two counts that only rise: the offers to the busiest lane, and a counter here. An add takes
 * the sum and raises one of them. So one that makes an offer anyway is spared a second contended update. The loop takes
 * its numbers a block at a time, and drops the rest of its block as soon as another thread has raised the sum.
 */
public final class AddSequence {
    private static final int BLOCK = 256;

    /** The counter sits in the middle of an array, so that no other data shares its cache line. */
    private static final int COUNTER = 8;

    private final AtomicLongArray shared = new AtomicLongArray(2 * COUNTER);
    private final Lane lane;
    private long blockNext;
    private long blockEnd;

    AddSequence(Lane lane) {
        this.lane = lane;
    }

    public long next() {
        return lane.offered() + shared.getAndIncrement(COUNTER);
    }

    /** For an add that goes on to put its event in that lane. */
    public long nextBeforeOffer() {
        return sum();
    }

    public long nextOnLoop() {
        if (blockNext == blockEnd || sum() != blockEnd) {
            blockNext = lane.offered() + shared.getAndAdd(COUNTER, BLOCK);
            blockEnd = blockNext + BLOCK;
        }
        return blockNext++;
    }

    private long sum() {
        return lane.offered() + shared.get(COUNTER);
    }
}
