package io.tickloop.netty;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.util.TimerTask;
import java.lang.invoke.VarHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Up to 64 timeouts that were added one after the other. A slot is used once, and the page leaves the registry when the
 * last one is empty again. Adds and cancels take its monitor. A timeout expires without that, so that a thread which is
 * descheduled in an add holds up none of the timeouts before it.
 *
 * <p>Each change begins with whatever can run out of heap or stack. A call of an event makes sure of enough stack for
 * the rest.
 */
@SuppressWarnings("NonAtomicVolatileUpdate")
final class TimeoutPage {
    /** Small, because one long timeout keeps its whole page. */
    static final int SIZE = 64;

    final TickloopTimer timer;
    final @Nullable LoopTimeout[] slots = new LoopTimeout[SIZE];

    // Its neighbours in the stripe, under the stripe's monitor.
    @Nullable
    TimeoutPage older;

    @Nullable
    TimeoutPage newer;

    private final TimeoutRegistry.Stripe stripe;

    private int taken;

    // Each has one writer at a time: the holder of the monitor, and for the other two the loop.
    private volatile int cancelled;
    private volatile int expired;
    private volatile int finished;

    /** Null until it has a long timeout. */
    private @Nullable StandIn standIn;

    TimeoutPage(TickloopTimer timer, TimeoutRegistry.Stripe stripe) {
        this.timer = timer;
        this.stripe = stripe;
    }

    // ---- A timeout's life.

    /** Adds a timeout, or returns null if the page is full, or throws and adds nothing. */
    synchronized @Nullable LoopTimeout tryAdd(TimerTask task, long delay) {
        if (taken == SIZE) {
            return null;
        }
        timer.checkNotStopped();
        LongTimeouts longTimeouts = timer.longTimeouts;
        var timeout = new LoopTimeout(this, taken, task, longTimeouts == null ? 0 : longTimeouts.deadlineAfter(delay));
        slots[taken] = timeout; // First, since the loop may empty the slot before this call is over.
        try {
            if (longTimeouts == null || delay < LongTimeouts.SHORTEST) {
                timeout.event = timer.base().schedule(delay, NANOSECONDS, timeout);
            } else {
                standIn = standIn != null ? standIn : new StandIn(this, longTimeouts);
                standIn.add(timeout.deadline);
            }
        } catch (RuntimeException | Error refusal) {
            slots[taken] = null;
            throw refusal;
        }
        taken++;
        return timeout;
    }

    /** Cancels a timeout without telling its task, and returns whether it was pending. */
    synchronized boolean withdraw(LoopTimeout timeout) {
        if (timeout.state != LoopTimeout.PENDING) {
            return false;
        }
        if (timeout.event == null) {
            requireNonNull(standIn).end(timeout, LoopTimeout.CANCELLED);
        } else if (timeout.event.cancel()) {
            timeout.endUnopposed(LoopTimeout.CANCELLED);
        } else if (!timeout.tryEnd(LoopTimeout.CANCELLED)) {
            return false;
        }
        slots[timeout.slot] = null;
        if (++cancelled + finished == SIZE) {
            stripe.drop(this);
        }
        return true;
    }

    /** Runs a timeout that has just expired. It keeps its slot meanwhile, so that a stop finds it and waits. */
    void runExpired(LoopTimeout timeout) {
        expired++;
        try {
            timer.taskExecutor.execute(timeout);
        } finally {
            VarHandle.releaseFence(); // A stop that no longer finds the timeout sees what its task has done.
            slots[timeout.slot] = null;
            if (++finished + cancelled == SIZE) {
                stripe.drop(this);
            }
        }
    }

    /** Adds the events of all timeouts that are due by this time, also those that have been added before. */
    synchronized void addEventsUpTo(long time) {
        for (LoopTimeout timeout : slots) {
            if (timeout != null && timeout.deadline - time <= 0) {
                if (timeout.event == null) {
                    requireNonNull(standIn).addEventOf(timeout);
                } else {
                    timeout.event.addAt(timeout.deadline);
                }
            }
        }
    }

    // ---- Questions.

    synchronized int pending() {
        return taken - cancelled - expired;
    }

    boolean hasRunning() {
        return expired != finished;
    }

    /** Adds the timeouts that are pending or running. */
    synchronized void copyTo(List<LoopTimeout> timeouts) {
        for (LoopTimeout timeout : slots) {
            if (timeout != null) {
                timeouts.add(timeout);
            }
        }
        VarHandle.acquireFence();
    }
}
