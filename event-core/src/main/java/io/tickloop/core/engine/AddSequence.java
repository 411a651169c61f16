package io.tickloop.core.engine;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Numbers the adds of a base, for the order among equal deadlines. An add that follows another has the higher number.
 *
 * <p>A number is the sum of two counts that only rise: the inbox's offers, and a counter here. An add takes the sum and
 * raises one of them. So one that makes an offer anyway is spared a second contended update. The loop takes its numbers
 * a block at a time, and drops the rest of its block as soon as another thread has raised the sum.
 */
final class AddSequence {
    private static final int BLOCK = 256;

    /** The counter sits in the middle of an array, so that no other data shares its cache line. */
    private static final int COUNTER = 8;

    private final AtomicLongArray shared = new AtomicLongArray(2 * COUNTER);
    private final Inbox inbox;
    private long blockNext;
    private long blockEnd;

    AddSequence(Inbox inbox) {
        this.inbox = inbox;
    }

    long next() {
        return inbox.offers() + shared.getAndIncrement(COUNTER);
    }

    /** For an add that goes on to put its event in the inbox. */
    long nextBeforeOffer() {
        return sum();
    }

    long nextOnLoop() {
        if (blockNext == blockEnd || sum() != blockEnd) {
            blockNext = inbox.offers() + shared.getAndAdd(COUNTER, BLOCK);
            blockEnd = blockNext + BLOCK;
        }
        return blockNext++;
    }

    private long sum() {
        // Opaque will do: an add that happens-before this one is seen, and any other is a tie between threads.
        return inbox.offers() + shared.getOpaque(COUNTER);
    }
}
