package io.tickloop.core.inbox;

import io.tickloop.core.support.Errors;
import io.tickloop.core.support.HeapReserve;
import io.tickloop.spi.Backend;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Tells other threads when the loop will wake by itself, so that they wake the backend only if that is too late.
 *
 * <p>The loop {@linkplain #set sets} the alarm and then looks for work once more. A producer leaves its work and then
 * looks at the alarm. Both steps are volatile, so at least one side sees the other. Of several producers only one wins
 * the compare-and-set and pays for the system call.
 */
public final class Alarm {
    private static final long AWAKE = Long.MIN_VALUE;

    private final Backend backend;
    private final AtomicLong wakeAt = new AtomicLong(AWAKE);
    private final AtomicLong wakeUps = new AtomicLong();

    /** Written before {@link #wakeAt} and read after it. */
    private volatile boolean napping;

    public Alarm(Backend backend) {
        this.backend = backend;
    }

    /**
     * Announces a sleep.
     *
     * @param time a timer with an earlier deadline has to end it
     * @param nap whether it is so short that a cancel need not end it
     */
    public void set(long time, boolean nap) {
        napping = nap;
        wakeAt.set(time);
    }

    /** A producer that still sees the old time only wakes the backend for nothing. */
    public void clear() {
        wakeAt.lazySet(AWAKE);
    }

    public void wake() {
        wakeBy(AWAKE);
    }

    public void wakeBy(long deadline) {
        long planned = wakeAt.get();
        if (deadline < planned) {
            ring(planned);
        }
    }

    public void wakeUnlessNapping() {
        long planned = wakeAt.get();
        if (planned != AWAKE && !napping) {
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

    /**
     * It throws nothing, since the caller's change stands. Our own backends cannot fail to wake. A third-party one gets
     * a second try, with the reserve of memory.
     */
    private void wakeBackend(long planned) {
        try {
            backend.wake();
        } catch (RuntimeException | Error first) {
            try {
                HeapReserve.releaseFor(first);
                backend.wake();
            } catch (RuntimeException | Error second) {
                wakeAt.compareAndSet(AWAKE, planned); // The loop still sleeps, so the next producer has to try.
                Errors.uncaught(second);
            }
        }
    }

    public long wakeUps() {
        return wakeUps.get();
    }
}
