package io.tickloop.core;

import io.tickloop.core.support.Errors;
import io.tickloop.core.support.Padded;
import io.tickloop.core.support.PaddedLong;
import io.tickloop.spi.Backend;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Tells other threads when the loop will wake by itself, so that they wake the backend only if that is too late.
 *
 * <p>The loop {@linkplain #set sets} the alarm and then looks for work once more. A producer claims a slot of a lane,
 * or changes a word, and then looks at the alarm. All these steps are volatile, so at least one side sees the other. Of
 * several producers only one wins the compare-and-set and pays for the system call.
 */
final class Alarm extends Padded {
    private static final long AWAKE = Long.MIN_VALUE;

    private final Backend backend;
    private final PaddedLong wakeAt = new PaddedLong();
    private final AtomicLong wakeUps = new AtomicLong();

    /** Written before {@link #wakeAt} and read after it. */
    private volatile boolean napping;

    Alarm(Backend backend) {
        this.backend = backend;
        wakeAt.set(AWAKE);
    }

    /**
     * Announces a sleep.
     *
     * @param time a timer with an earlier deadline has to end it
     * @param nap whether it is so short that a cancel need not end it
     */
    void set(long time, boolean nap) {
        if (napping != nap) {
            napping = nap;
        }
        wakeAt.set(time);
    }

    /** A producer that still sees the old time only wakes the backend for nothing. */
    void clear() {
        if (isSet()) {
            wakeAt.setRelease(AWAKE);
        }
    }

    boolean isSet() {
        return wakeAt.get() != AWAKE;
    }

    void wake() {
        long planned = wakeAt.get();
        if (planned != AWAKE) {
            ring(planned);
        }
    }

    /** After an add that has gone through the lane. */
    void wakeBy(long deadline, Lane lane) {
        long planned = wakeAt.get();
        if (planned != AWAKE && (deadline < planned || lane.isPilingUp())) {
            ring(planned);
        }
    }

    /** Ends a long sleep, so that the loop lets go of what was cancelled, and returns if that was the last. */
    void wakeForCancel() {
        long planned = wakeAt.get();
        if (planned != AWAKE && !napping) {
            ring(planned);
        }
    }

    /** The same, after a cancel that has gone through the lane. */
    void wakeForCancel(Lane lane) {
        long planned = wakeAt.get();
        if (planned != AWAKE && (!napping || lane.isPilingUp())) {
            ring(planned);
        }
    }

    /** If the compare-and-set fails the loop has been woken or has woken, and looks for work before it sleeps again. */
    private void ring(long planned) {
        if (wakeAt.compareAndSet(planned, AWAKE)) {
            wakeUps.incrementAndGet();
            wakeBackend(planned);
        }
    }

    /** It throws nothing, since the caller's change stands. A backend whose wake fails gets a second try. */
    private void wakeBackend(long planned) {
        try {
            backend.wake();
        } catch (RuntimeException | Error first) {
            try {
                backend.wake();
            } catch (RuntimeException | Error second) {
                wakeAt.compareAndSet(AWAKE, planned); // The loop still sleeps, so the next producer has to try.
                Errors.uncaught(second);
            }
        }
    }

    long wakeUps() {
        return wakeUps.get();
    }
}
