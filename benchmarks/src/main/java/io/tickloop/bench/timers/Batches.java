package io.tickloop.bench.timers;

/** Work in pieces, between which an event loop makes a turn. */
@FunctionalInterface
interface Batches {
    /** Runs one piece, and returns whether there is another. */
    boolean runNext();

    /** The nanoseconds until the next piece should run. */
    default long pause() {
        return 0;
    }
}
