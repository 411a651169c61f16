package io.tickloop.core;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Numbers the adds of a base, for the order among equal deadlines.
 *
 * <p>The loop takes its numbers a block at a time, which spares it an atomic update for each. It drops the rest of its
 * block as soon as another thread has drawn a number, so an add that follows another always has the higher one.
 */
final class Stamps {
    private static final int BLOCK = 256;

    /** The counter sits in the middle of an array, so that no other data shares its cache line. */
    private static final int COUNTER = 8;

    private final AtomicLongArray shared = new AtomicLongArray(2 * COUNTER);
    private long blockNext;
    private long blockEnd;

    long next() {
        return shared.getAndIncrement(COUNTER);
    }

    long nextOnLoop() {
        // Opaque will do: an add that happens-before this one is seen, and any other is a tie between threads.
        if (blockNext == blockEnd || shared.getOpaque(COUNTER) != blockEnd) {
            blockNext = shared.getAndAdd(COUNTER, BLOCK);
            blockEnd = blockNext + BLOCK;
        }
        return blockNext++;
    }
}
