package io.tickloop.core.executor;

import static java.util.Objects.requireNonNull;

import io.tickloop.Ready;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.StackReserve;
import io.tickloop.core.support.Text;
import io.tickloop.core.support.Wrapper;
import java.lang.invoke.VarHandle;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A task that runs once: its timer and its future in one object. One without a delay does not add its timer. It goes
 * the way of any task, and so still runs if the base closes.
 */
class ScheduledTask<V extends @Nullable Object> extends TaskState implements RunnableScheduledFuture<V>, Wrapper {
    // What the work is.
    static final byte RUNNABLE = 0;
    static final byte CALLABLE = 1;

    /** A runnable that was given to {@code execute}. Nobody holds its future, so its failure is reported. */
    static final byte COMMAND = 2;

    /**
     * A time on the base's clock, or zero for a task of {@code execute} or {@code submit}. It changes before the state.
     */
    long deadline;

    private final byte kind;
    private final boolean delayed;

    /** The work, until the end of its run puts the result or the failure in its place. A command stays. */
    private @Nullable Object content;

    ScheduledTask(TaskDetails details, Object work, byte kind, long deadline, boolean delayed) {
        super(details);
        this.content = requireNonNull(work, "task");
        this.kind = kind;
        this.deadline = deadline;
        this.delayed = delayed;
    }

    final boolean isDelayed() {
        return delayed;
    }

    /** Adds the timer for the first time, or throws and changes nothing. */
    final void startTimer() {
        addNew(deadline);
    }

    // ---- Running.

    @Override
    protected final void invoke(Ready timedOut) {
        run();
    }

    @Override
    public final void run() {
        if (claimRun()) {
            performClaimed();
        }
    }

    /** Runs the user's code, and finishes the run. It throws nothing. */
    void performClaimed() {
        int outcome = SUCCEEDED;
        try {
            if (kind == CALLABLE) {
                content = ((Callable<?>) work()).call();
            } else {
                ((Runnable) work()).run();
                content = kind == COMMAND ? content : null;
            }
        } catch (Throwable error) {
            outcome = fail(error, kind == COMMAND);
        }
        finishRun(outcome);
    }

    final Object work() {
        return requireNonNull(content);
    }

    /** Keeps a failure for the future, tells the error handler if asked, and returns the run's outcome. */
    final int fail(Throwable error, boolean report) {
        if (report) {
            engine().errors.taskFailed(work(), error);
        }
        if (kind != COMMAND) {
            content = error;
        }
        return FAILED;
    }

    @Override
    void whenDone() {
        CountDownLatch done = ((TaskDetails) latestDetails()).done;
        if (done != null) {
            done.countDown();
        }
    }

    @Override
    final void release() {
        if (kind != COMMAND) {
            content = null;
        }
    }

    /** What {@code shutdownNow} returns. */
    final Runnable asSubmitted() {
        return kind == COMMAND ? (Runnable) work() : this;
    }

    @Override
    public final @Nullable Object wrapped() {
        return kind != COMMAND && isOver() ? null : content;
    }

    @Override
    protected final String describe() {
        return Text.describe(this);
    }

    // ---- The future.

    @Override
    public final boolean cancel(boolean mayInterruptIfRunning) {
        StackReserve.ensure();
        boolean cancelled = cancelUnlessDone();
        if (cancelled && mayInterruptIfRunning) {
            interruptIfRunning();
        }
        return cancelled;
    }

    @Override
    public final boolean isCancelled() {
        return (state() & CANCELLED) != 0;
    }

    @Override
    public final boolean isDone() {
        return (state() & DONE) != 0;
    }

    @Override
    public final V get() throws InterruptedException, ExecutionException {
        if (!isDone()) {
            executor().checkMayWait("get()");
            CountDownLatch latch = latch();
            if (!isDone()) {
                latch.await();
            }
        }
        return result();
    }

    @Override
    public final V get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        long nanos = unit.toNanos(timeout);
        if (!isDone()) {
            if (nanos > 0) {
                executor().checkMayWait("get()");
            }
            CountDownLatch latch = latch();
            if (!isDone() && !latch.await(nanos, TimeUnit.NANOSECONDS)) {
                throw new TimeoutException("The task has not finished in time");
            }
        }
        return result();
    }

    /** The caller has to look at the state afterwards, since the task may have ended before there was a latch. */
    private CountDownLatch latch() {
        return requireNonNull(((TaskDetails) ownDetails()).done);
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // It is what the callable returned, or null for a runnable.
    private V result() throws ExecutionException {
        if (isCancelled()) {
            throw new CancellationException("The task was cancelled");
        }
        if (state() == FAILED) {
            throw new ExecutionException((Throwable) content);
        }
        return (V) content;
    }

    @Override
    public boolean isPeriodic() {
        return false;
    }

    @Override
    public final long getDelay(TimeUnit unit) {
        long due = latestDeadline();
        if (due == 0) {
            return 0;
        }
        return unit.convert(
                due == LoopClock.NEVER ? Long.MAX_VALUE : due - engine().clock.read(), TimeUnit.NANOSECONDS);
    }

    private long latestDeadline() {
        VarHandle.acquireFence(); // A caller who polls a periodic task must not get an old read again.
        return deadline;
    }

    @Override
    public final int compareTo(Delayed other) {
        if (other instanceof ScheduledTask<?> task && task.engine().equals(engine())) {
            // A sorted set would drop one of two futures that compare as equal.
            int byDeadline = Long.compare(latestDeadline(), task.latestDeadline());
            int byOrder = byDeadline != 0 ? byDeadline : Long.compare(addOrder(), task.addOrder());
            return byOrder != 0
                    ? byOrder
                    : Integer.compare(System.identityHashCode(this), System.identityHashCode(task));
        }
        return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
    }

    @Override
    public final String toString() {
        return "future of " + describe() + (isCancelled() ? ", cancelled" : isDone() ? ", done" : "");
    }
}
