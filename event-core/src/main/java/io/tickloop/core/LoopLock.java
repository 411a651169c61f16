package io.tickloop.core;

import io.tickloop.core.support.PaddedLong;
import io.tickloop.core.support.Pauses;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Guards the loop's structures: the timer queues, the agendas, the watchers' tables, and the consumer's end of each
 * lane. It is reentrant, and needs no memory.
 *
 * <p>The loop's thread holds it except in callbacks and in its wait. Any other thread is a <em>guest</em>, and takes it
 * only for rare work, which then sees everything even while a callback is stuck. A guest never wakes the backend under
 * it, since the backend may hold a lock of its own while its sink waits for this one.
 *
 * <p>The loop lets go and takes it again around each callback, so that is one plain store and one compare-and-set.
 * Nobody is told of an unlock: waiters poll. A thread that finds others waiting lets one of them go first.
 */
final class LoopLock {
    private static final long FREE = 0;
    private static final long LOOP = 1;
    private static final long GUEST = 2;

    private static final int SPINS = 64;

    /** A waiter that is not scheduled must not hold up the others for long. */
    private static final long LONGEST_GIVING_WAY = TimeUnit.MILLISECONDS.toNanos(1);

    private final Lifecycle lifecycle;

    /** Not a thread, since the collector's barrier would triple the cost of storing it. */
    private final PaddedLong holder = new PaddedLong();

    private final AtomicInteger waiters = new AtomicInteger();

    /** After giving way in vain, nobody does until this time, or that waiter would delay each callback. */
    private volatile long givesWayFrom = System.nanoTime();

    /** Plain, since a thread only asks whether it is this one. */
    private @Nullable Thread guest;

    /** How often the holder has taken it again. */
    private int depth;

    LoopLock(Lifecycle lifecycle) {
        this.lifecycle = lifecycle;
    }

    /** For a caller that is known to be the loop's thread. */
    void lockOnLoop() {
        if (waiters.getOpaque() != 0 || !holder.compareAndSet(FREE, LOOP)) {
            tryLock(Long.MAX_VALUE);
        }
    }

    void lock() {
        if (lifecycle.isLoopThread()) {
            lockOnLoop();
        } else {
            tryLock(Long.MAX_VALUE);
        }
    }

    /** Waits for up to the timeout, whatever interrupts come, and returns whether the caller now holds the lock. */
    @SuppressWarnings("ReferenceEquality")
    boolean tryLock(long timeout) {
        boolean onLoop = lifecycle.isLoopThread();
        if (onLoop ? holder.get() == LOOP : guest == Thread.currentThread()) {
            depth++;
            return true;
        }
        long role = onLoop ? LOOP : GUEST;
        boolean taken = (waiters.get() == 0 && holder.compareAndSet(FREE, role)) || await(role, timeout);
        if (taken && !onLoop) {
            guest = Thread.currentThread();
        }
        return taken;
    }

    private boolean await(long role, long timeout) {
        long start = System.nanoTime();
        if (start - givesWayFrom >= 0) {
            giveWay(start);
        }
        waiters.incrementAndGet();
        try {
            for (long tries = 0; holder.get() != FREE || !holder.compareAndSet(FREE, role); tries++) {
                if (tries < SPINS) {
                    Thread.onSpinWait();
                } else if (System.nanoTime() - start < timeout) {
                    Pauses.briefly();
                } else {
                    return false;
                }
            }
            return true;
        } finally {
            waiters.decrementAndGet();
        }
    }

    private void giveWay(long start) {
        while (waiters.get() != 0 && holder.get() == FREE) {
            long now = System.nanoTime();
            if (now - start >= LONGEST_GIVING_WAY) {
                givesWayFrom = now + 20 * LONGEST_GIVING_WAY;
                return;
            }
            Pauses.briefly();
        }
    }

    void unlock() {
        if (depth > 0) {
            depth--;
            return;
        }
        if (guest != null) {
            guest = null;
        }
        holder.setRelease(FREE);
    }
}
