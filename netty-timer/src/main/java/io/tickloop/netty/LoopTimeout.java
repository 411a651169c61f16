package io.tickloop.netty;

import io.netty.util.Timeout;
import io.netty.util.Timer;
import io.netty.util.TimerTask;
import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.Ready;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A timeout, and the callback of its event. One CAS takes it from pending to expired (on the loop's thread) or to
 * cancelled (on any), and the winner removes it from the registry.
 */
final class LoopTimeout implements Timeout, Callback<Event> {
    private static final int PENDING = 0;
    private static final int EXPIRED = 1;
    private static final int CANCELLED = 2;

    private static final AtomicIntegerFieldUpdater<LoopTimeout> STATE =
            AtomicIntegerFieldUpdater.newUpdater(LoopTimeout.class, "state");

    final Event event;

    // Its place in the registry, which alone uses these two.
    TimeoutRegistry.@Nullable Page page;
    int slot;

    private final TickloopTimer timer;
    private final TimerTask task;
    private volatile int state;

    LoopTimeout(TickloopTimer timer, TimerTask task, EventBase base) {
        this.timer = timer;
        this.task = task;
        event = base.newTimer(this);
    }

    @Override
    public void run(Event fired, Ready ready) throws Exception {
        // Once the timer is stopped, a pending timeout is left to the stop or to the add that races with it.
        if (timer.isStopped() || !STATE.compareAndSet(this, PENDING, EXPIRED)) {
            return;
        }
        try {
            task.run(this);
        } finally {
            TimeoutRegistry.remove(this);
        }
    }

    @Override
    public boolean cancel() {
        if (!withdraw()) {
            return false;
        }
        if (CancelNotices.isWantedBy(task)) {
            sendCancelNotice();
        }
        return true;
    }

    private void sendCancelNotice() {
        try {
            event.base().executeUnlimited(() -> task.cancelled(this));
        } catch (RejectedExecutionException closed) {
            // No loop is left to run it on. A stopped HashedWheelTimer does not tell the task either.
        }
    }

    /** Cancels without telling the task, and returns whether the timeout was pending. */
    boolean withdraw() {
        if (!STATE.compareAndSet(this, PENDING, CANCELLED)) {
            return false;
        }
        event.cancel();
        TimeoutRegistry.remove(this);
        return true;
    }

    /** Waits until the task is not running, and keeps an interrupt for the caller. Only for a stopped timer. */
    void awaitTask() {
        boolean interrupted = false;
        while (true) {
            try {
                event.cancelAndWait();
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
        return timer;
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
        return state == CANCELLED;
    }

    @Override
    public String toString() {
        String status =
                switch (state) {
                    case EXPIRED -> "expired";
                    case CANCELLED -> "cancelled";
                    default -> "due in " + event.remaining();
                };
        return "Timeout(" + status + ", task: " + task + ")";
    }
}
