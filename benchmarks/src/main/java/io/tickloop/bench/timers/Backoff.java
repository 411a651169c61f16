package io.tickloop.bench.timers;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;

/**
 * What a producer does when a scheduler refuses it for being too far ahead: it waits, on the meter, and tries again.
 */
final class Backoff {
    private static final long PAUSE = MICROSECONDS.toNanos(500);

    /** About a minute's worth. A scheduler that has closed refuses for ever. */
    private static final int MOST_REFUSALS = 100_000;

    private Backoff() {}

    /** Runs the work again and again until it is not refused. */
    static void retrying(Runnable work) {
        for (int refusals = 0; true; refusals++) {
            try {
                work.run();
                return;
            } catch (RejectedExecutionException refusal) {
                after(refusal, refusals);
            }
        }
    }

    /** Waits before the next attempt, or throws the refusal if there have been too many before it. */
    static void after(RejectedExecutionException refusal, int earlierRefusals) {
        if (earlierRefusals == MOST_REFUSALS) {
            throw refusal;
        }
        LockSupport.parkNanos(PAUSE);
    }
}
