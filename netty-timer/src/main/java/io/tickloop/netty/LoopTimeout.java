package io.tickloop.netty;

import static java.util.Objects.requireNonNull;

import io.netty.util.Timeout;
import io.netty.util.Timer;
import io.netty.util.TimerTask;
import io.tickloop.Event;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A timeout, and the task of its event. One CAS takes it from pending to expired (on the loop's thread) or to
 * cancelled (on any), and the winner removes it from the registry. Its page and slot need no lock: the add sets them
 * before it makes the event, and after that only the winner uses them.
 */
final class LoopTimeout implements Timeout, Runnable {
    private static final int PENDING = 0;
    private static final int EXPIRED = 1;
    private static final int CANCELLED = 2;

    private static final AtomicIntegerFieldUpdater<LoopTimeout> STATE =
            AtomicIntegerFieldUpdater.newUpdater(LoopTimeout.class, "state");

    /** Null until the add has scheduled it. Only the loop and a stop can reach the timeout before that. */
    volatile @Nullable Event event;

    /** Where the registry has it, until it is removed. */
    TimeoutRegistry.@Nullable Page page;

    /** Its link among the {@link FailedAdds}. */
    @Nullable
    LoopTimeout olderFailed;

    private int slot;

    private final TickloopTimer timer;
    private final TimerTask task;
    private volatile int state;

    LoopTimeout(TickloopTimer timer, TimerTask task) {
        this.timer = timer;
        this.task = task;
    }

    /** Called before the registry publishes the timeout. */
    void place(TimeoutRegistry.Page page, int slot) {
        this.page = page;
        this.slot = slot;
    }

    private boolean end(int outcome) {
        return STATE.compareAndSet(this, PENDING, outcome);
    }

    /** Returns the page that the caller is to remove it from. A timeout that has ended does not keep that alive. */
    private TimeoutRegistry.Page leavePage() {
        TimeoutRegistry.Page own = requireNonNull(page);
        page = null;
        timer.endPending();
        return own;
    }

    /** Registers the timeout and gives it to the base, or does neither and throws. */
    void start(long delay, TimeUnit unit) {
        FailedAdds failed = timer.failedAdds;
        failed.undo();
        timer.countAgainstLimit();
        boolean registered = false;
        try {
            timer.register(this);
            registered = true;
            timer.checkNotStopped();
            // Cheaper than newTimer and add, since no other thread has the event yet.
            event = timer.base().schedule(delay, unit, this);
        } catch (RuntimeException | Error failure) {
            // Nobody else ends a timeout without an event. A stop waits for this store, which cannot throw.
            state = CANCELLED;
            if (!registered) {
                page = null;
            }
            synchronized (failed) { // Not through a method, for which there may be no stack.
                olderFailed = failed.newest;
                failed.newest = this;
            }
            failed.undo();
            throw failure;
        }
    }

    /** Takes a timeout whose add has failed out of the counts. */
    void undoAdd() {
        if (page == null) {
            timer.endPending();
        } else {
            leavePage().removeCancelled(slot);
        }
    }

    @Override
    public void run() {
        // Once the timer is stopped, a pending timeout is left for the stop to return.
        if (timer.isStopped() || !end(EXPIRED)) {
            return;
        }
        TimeoutRegistry.Page own = leavePage();
        own.beginRun();
        try {
            timer.startTask(this);
        } finally {
            own.removeAfterRun(slot);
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
        leavePage().removeCancelled(slot);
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
                    default -> "pending";
                };
        return "Timeout(" + status + ", task: " + task + ")";
    }
}
