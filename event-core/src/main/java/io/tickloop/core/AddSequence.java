package io.tickloop.core;

import io.tickloop.core.support.Padded;
import io.tickloop.core.support.PaddedLong;

/**
 * Numbers adds, for the order among equal deadlines. An add that is seen to follow another has the higher number.
 *
 * <p>Nobody can see a tie between the delays of two threads on the system's clock, so there a number from the thread's
 * own lane will do. All other adds share a counter. The loop takes its numbers from that a block at a time, and drops
 * the rest of its block as soon as another thread has taken one.
 */
final class AddSequence extends Padded {
    /** Added to a lane's number, which puts it below all of the counter's. */
    static final long FROM_LANE = Long.MIN_VALUE;

    private static final int BLOCK = 256;

    private final PaddedLong counter = new PaddedLong();

    private long blockNext;
    private long blockEnd;

    long next() {
        return counter.getAndAdd(1);
    }

    long nextOnLoop() {
        if (blockNext == blockEnd || counter.get() != blockEnd) {
            blockNext = counter.getAndAdd(BLOCK);
            blockEnd = blockNext + BLOCK;
        }
        return blockNext++;
    }
}
