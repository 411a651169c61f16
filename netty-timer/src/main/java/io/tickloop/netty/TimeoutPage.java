package io.tickloop.netty;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.util.TimerTask;
import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.Ready;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Up to 64 timeouts that were added one after the other. Its monitor guards them, and is never held while a task runs. A
 * slot is used once, and the page leaves the registry when the last one is empty again.
 *
 * <p>Each change begins with whatever can run out of heap or stack. A call of an event makes sure of enough stack for the
 * rest.
 */
final class TimeoutPage implements Callback<Event> {
    /** Small, because one long timeout keeps its whole page. */
    static final int SIZE = 64;

    final TickloopTimer timer;

    // Its neighbours in the stripe, under the stripe's monitor.
    @Nullable
    TimeoutPage older;

    @Nullable
    TimeoutPage newer;

    private final TimeoutRegistry.Stripe stripe;
    private final @Nullable LoopTimeout[] slots = new LoopTimeout[SIZE];
    private int taken;
    private int pending;
    private boolean running;

    /** How many of the pending timeouts have no event yet. See {@link LongTimeouts}. */
    private int waiting;

    /** While any wait: the event that stands in for theirs, and a time before which none of them is due. */
    private @Nullable Event standIn;

    private long earliest;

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
        if (longTimeouts == null || delay < LongTimeouts.SHORTEST) {
            timeout.event = timer.base().schedule(delay, NANOSECONDS, timeout);
        } else {
            if (waiting == 0 || timeout.deadline - earliest < 0) {
                standInFor(timeout.deadline);
            }
            waiting++;
        }
        slots[taken++] = timeout;
        pending++;
        return timeout;
    }

    /** Cancels a timeout without telling its task, and returns whether it was pending. */
    synchronized boolean withdraw(LoopTimeout timeout) {
        if (timeout.state != LoopTimeout.PENDING) {
            return false;
        }
        if (timeout.event != null) {
            timeout.event.cancel();
        } else if (waiting == 1) {
            requireNonNull(standIn).cancel();
        }
        timer.limit.release();
        timeout.state = LoopTimeout.CANCELLED;
        waiting -= timeout.event == null ? 1 : 0;
        slots[timeout.slot] = null;
        if (--pending == 0) {
            dropIfUsedUp();
        }
        return true;
    }

    /** Returns whether the timeout expires. Once the timer is stopped, a pending one is left for the stop to return. */
    synchronized boolean beginRun(LoopTimeout timeout) {
        if (timeout.state != LoopTimeout.PENDING || timer.isStopped()) {
            return false;
        }
        timer.limit.release();
        timeout.state = LoopTimeout.EXPIRED;
        pending--;
        running = true;
        return true;
    }

    /** The timeout has kept its slot until now, so that a stop finds it and waits for its task. */
    synchronized void endRun(LoopTimeout timeout) {
        slots[timeout.slot] = null;
        running = false;
        dropIfUsedUp();
    }

    private void dropIfUsedUp() {
        if (taken == SIZE && pending == 0 && !running) {
            stripe.drop(this);
        }
    }

    // ---- Long timeouts.

    private void standInFor(long deadline) {
        if (standIn == null) {
            standIn = timer.base().newTimer(this).persistent();
        }
        standIn.addAt(deadline - LongTimeouts.LEAD, LongTimeouts.RETRY);
        earliest = deadline;
    }

    /** The callback of the stand-in. If it runs out of memory, its next tick goes on from there. */
    @Override
    public void run(Event event, Ready ready) {
        try {
            requireNonNull(timer.longTimeouts).catchUpIfLate(earliest());
            addMissingEvents();
        } catch (IllegalStateException closed) {
            // The base is closing, which cancels the timeouts.
        }
    }

    private synchronized void addMissingEvents() {
        for (LoopTimeout timeout : slots) {
            if (timeout != null && timeout.event == null) {
                addEvent(timeout);
            }
        }
    }

    private synchronized long earliest() {
        return earliest;
    }

    /** Adds the events of all timeouts that are due by this time, also those that have been added before. */
    synchronized void addEventsUpTo(long time) {
        for (LoopTimeout timeout : slots) {
            if (timeout != null && timeout.deadline - time <= 0) {
                addEvent(timeout);
            }
        }
    }

    private void addEvent(LoopTimeout timeout) {
        boolean waited = timeout.event == null;
        Event event = timeout.event == null ? timer.base().newTimer(timeout) : timeout.event;
        event.addAt(timeout.deadline);
        timeout.event = event;
        if (waited && --waiting == 0) {
            requireNonNull(standIn).cancel();
        }
    }

    // ---- Questions.

    synchronized int pending() {
        return pending;
    }

    synchronized boolean hasRunning() {
        return running;
    }

    /** Adds the timeouts that are pending or running. */
    synchronized void copyTo(List<LoopTimeout> timeouts) {
        for (LoopTimeout timeout : slots) {
            if (timeout != null) {
                timeouts.add(timeout);
            }
        }
    }
}
