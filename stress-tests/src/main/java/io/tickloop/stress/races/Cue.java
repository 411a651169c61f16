package io.tickloop.stress.races;

/** Tells the other actor that a step is over. It spins, since the wait is nearly always shorter than a park. */
final class Cue {
    private static final int SPINS_BEFORE_YIELDING = 10_000;

    private volatile boolean given;

    void give() {
        given = true;
    }

    boolean isGiven() {
        return given;
    }

    @SuppressWarnings("ThreadPriorityCheck") // Only to be quicker if the other actor is waiting for this core.
    void await() {
        for (long spins = 0; !given; spins++) {
            if (spins > SPINS_BEFORE_YIELDING) {
                Thread.yield();
            }
        }
    }
}
