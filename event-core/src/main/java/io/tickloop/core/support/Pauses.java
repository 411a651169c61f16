package io.tickloop.core.support;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Short sleeps, for a thread that polls for something which no other thread announces. */
public final class Pauses {
    private static final long SHORT = TimeUnit.MICROSECONDS.toNanos(50);

    private Pauses() {}

    /** Sleeps about as long as another thread needs to be scheduled and finish a call. */
    public static void briefly() {
        sleep(SHORT);
    }

    /** Sleeps even if the thread is interrupted, and leaves its flag as it was. */
    public static void sleep(long nanos) {
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(nanos);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
