package io.tickloop.netty;

import io.netty.util.Timeout;
import io.netty.util.Timer;
import io.netty.util.TimerTask;
import io.tickloop.Event;
import io.tickloop.EventBase;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A timeout, and the task of its event. One CAS takes it from pending to expired (on the loop's thread) or to
 * cancelled (on any), and the winner removes it from the registry.
 */
final class LoopTimeout implements Timeout, Runnable {
    private static final int PENDING = 0;
    private static final int EXPIRED = 1;
    private static final int CANCELLED = 2;
    private static final int STATUS_BITS = 2;
    private static final int STATUS_MASK = (1 << STATUS_BITS) - 1;

    private static final VarHandle STATE = handle("state", int.class);
    private static final VarHandle EVENT = handle("event", Event.class);

    /** Null until the add has scheduled it. Only the loop and a stop can reach the timeout before that. */
    volatile @Nullable Event event;

    /** Where the registry has it, until it is removed. */
    TimeoutRegistry.@Nullable Page page;

    private final TickloopTimer timer;
    private final TimerTask task;

    /** The status in the low bits, and the slot of the page above them. One word for both saves 8 of 40 bytes. */
    private volatile int state;

    LoopTimeout(TickloopTimer timer, TimerTask task) {
        this.timer = timer;
        this.task = task;
    }

    private static VarHandle handle(String field, Class<?> type) {
        try {
            return MethodHandles.lookup().findVarHandle(LoopTimeout.class, field, type);
        } catch (ReflectiveOperationException missing) {
            throw new LinkageError(field, missing);
        }
    }

    /** Called before the registry publishes the timeout, so a plain store is enough. */
    void place(TimeoutRegistry.Page page, int slot) {
        this.page = page;
        STATE.set(this, slot << STATUS_BITS);
    }

    int slot() {
        return state >>> STATUS_BITS;
    }

    private int status() {
        return state & STATUS_MASK;
    }

    private boolean end(int status) {
        int seen = state;
        return (seen & STATUS_MASK) == PENDING && STATE.compareAndSet(this, seen, seen | status);
    }

    /** {@code schedule} is cheaper than {@code newTimer} and {@code add}, since no other thread has the event yet. */
    void schedule(EventBase base, long delay, TimeUnit unit) {
        EVENT.setRelease(this, base.schedule(delay, unit, this)); // Whoever needs it early waits for it.
    }

    @Override
    public void run() {
        // Once the timer is stopped, a pending timeout is left for the stop to return.
        if (!timer.isStopped() && end(EXPIRED)) {
            timer.expire(this);
        }
    }

    void runTask() {
        try {
            task.run(this);
        } catch (Throwable failure) {
            if (timer.base().isLoopThread() || !tryReport(failure)) {
                LoopTimeout.<RuntimeException>rethrow(failure);
            }
        }
    }

    /** Throws a failure again on the loop, for the base's error handler. Returns false if the base has closed. */
    private boolean tryReport(Throwable failure) {
        // The loop would take a bare InterruptedException for an interrupt of its own thread.
        Throwable reported = failure instanceof InterruptedException ? new ExecutionException(failure) : failure;
        try {
            timer.base().executeUnlimited(() -> LoopTimeout.<RuntimeException>rethrow(reported));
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
            timer.base().executeUnlimited(() -> task.cancelled(this));
        } catch (RejectedExecutionException closed) {
            // No loop is left to run it on. A stopped HashedWheelTimer does not tell the task either.
        }
    }

    /** Cancels without telling the task, and returns whether the timeout was pending. */
    boolean withdraw() {
        Event scheduled = event;
        if (scheduled != null) {
            scheduled.cancel(); // First, since it throws if the stack or the heap has run out.
        }
        if (!end(CANCELLED)) {
            return false;
        }
        timer.endPending();
        TimeoutRegistry.remove(this);
        return true;
    }

    /** Waits for an add in progress, which never blocks. Returns the event, or null if the add was refused. */
    @SuppressWarnings("ThreadPriorityCheck")
    @Nullable
    Event awaitEvent() {
        while (event == null && !isCancelled()) {
            Thread.yield();
        }
        return event;
    }

    /** Waits until the task is not running, and keeps an interrupt for the caller. Only for a stopped timer. */
    void awaitTask() {
        Event scheduled = awaitEvent();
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
        return timer;
    }

    @Override
    public TimerTask task() {
        return task;
    }

    @Override
    public boolean isExpired() {
        return status() == EXPIRED;
    }

    @Override
    public boolean isCancelled() {
        return status() == CANCELLED;
    }

    @Override
    public String toString() {
        String status =
                switch (status()) {
                    case EXPIRED -> "expired";
                    case CANCELLED -> "cancelled";
                    default -> "pending";
                };
        return "Timeout(" + status + ", task: " + task + ")";
    }
}
