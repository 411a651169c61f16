package io.tickloop.netty;

import io.netty.util.Timeout;
import io.netty.util.Timer;
import io.netty.util.TimerTask;
import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.Ready;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A timeout, and the callback of its event. Once that has fired, one compare-and-set decides between its expiry and a
 * cancel. All else changes under the monitor of its page.
 */
final class LoopTimeout implements Timeout, Runnable, Callback<Event> {
    static final int PENDING = 0;
    static final int EXPIRED = 1;
    static final int CANCELLED = 2;

    /** Cancelled by a call that has then run out of heap or stack. Repeating that call tells the task. */
    private static final int UNTOLD = 3;

    private static final AtomicIntegerFieldUpdater<LoopTimeout> STATE =
            AtomicIntegerFieldUpdater.newUpdater(LoopTimeout.class, "state");

    final TimeoutPage page;
    final byte slot;

    /** On the base's clock. Only a timer with {@link LongTimeouts} knows it. */
    final long deadline;

    /** Null while its page stands in for it. */
    @Nullable
    Event event;

    volatile int state;

    private final TimerTask task;

    LoopTimeout(TimeoutPage page, int slot, TimerTask task, long deadline) {
        this.page = page;
        this.slot = (byte) slot;
        this.task = task;
        this.deadline = deadline;
    }

    /** The callback of an event that a {@link StandIn} has made. */
    @Override
    public void run(Event own, Ready ready) {
        run();
    }

    /**
     * Called by its event, and then by the task executor, since another object for that might find the heap full. Once
     * the timer is stopped, a pending timeout is left for the stop to return.
     */
    @Override
    public void run() {
        if (state == EXPIRED) {
            runTask();
        } else if (!page.timer.isStopped() && tryEnd(EXPIRED)) {
            page.runExpired(this);
        }
    }

    /** For a caller who holds the page's monitor, and knows that no event is about to run it. */
    void endUnopposed(int outcome) {
        page.timer.limit.release();
        state = outcome;
    }

    boolean tryEnd(int outcome) {
        boolean won = STATE.compareAndSet(this, PENDING, outcome);
        if (won) {
            page.timer.limit.release();
        }
        return won;
    }

    private void runTask() {
        try {
            task.run(this);
        } catch (Throwable failure) {
            if (page.timer.base().isLoopThread() || !tryReport(failure)) {
                LoopTimeout.<RuntimeException>rethrow(failure);
            }
        }
    }

    /** Throws a failure again on the loop, for the base's error handler. Returns false if the base has closed. */
    private boolean tryReport(Throwable failure) {
        // The loop would take a bare InterruptedException for an interrupt of its own thread.
        Throwable reported = failure instanceof InterruptedException ? new ExecutionException(failure) : failure;
        try {
            page.timer.base().executeUnlimited(() -> LoopTimeout.<RuntimeException>rethrow(reported));
            return true;
        } catch (RejectedExecutionException closed) {
            return false;
        }
    }

    /** Lets a checked exception reach the base's error handler as it is. */
    @SuppressWarnings("unchecked")
    private static <E extends Throwable> void rethrow(Throwable failure) throws E {
        throw (E) failure;
    }

    @Override
    public boolean cancel() {
        if (!page.withdraw(this) && !STATE.compareAndSet(this, UNTOLD, CANCELLED)) {
            return false;
        }
        try {
            if (CancelNotices.isWantedBy(task)) {
                page.timer.base().executeUnlimited(() -> task.cancelled(this));
            }
        } catch (RejectedExecutionException closed) {
            // No loop is left to run it on. A stopped HashedWheelTimer does not tell the task either.
        } catch (Error exhausted) {
            state = UNTOLD;
            throw exhausted;
        }
        return true;
    }

    /** Waits until the task is not running, and keeps an interrupt for the caller. Only for a stopped timer. */
    void awaitTask() {
        Event scheduled = event;
        if (scheduled == null) {
            return;
        }
        boolean interrupted = false;
        while (true) {
            try {
                scheduled.cancelAndWait();
                break;
            } catch (InterruptedException interrupt) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public Timer timer() {
        return page.timer;
    }

    @Override
    public TimerTask task() {
        return task;
    }

    @Override
    public boolean isExpired() {
        return state == EXPIRED;
    }

    @Override
    public boolean isCancelled() {
        return state >= CANCELLED;
    }

    @Override
    public String toString() {
        String status =
                switch (state) {
                    case EXPIRED -> "expired";
                    case CANCELLED, UNTOLD -> "cancelled";
                    default -> "pending";
                };
        return "Timeout(" + status + ", task: " + task + ")";
    }
}
