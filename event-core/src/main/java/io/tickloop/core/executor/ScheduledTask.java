package io.tickloop.core.executor;

import static java.util.Objects.requireNonNull;

import io.tickloop.Event;
import io.tickloop.core.event.TaskDoor;
import io.tickloop.core.support.Handles;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.StackReserve;
import io.tickloop.core.support.Text;
import java.lang.invoke.MethodHandles;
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
 * A task that runs once, and its future. One with a delay rides on a timer. One without goes the way of any task, and
 * so still runs if the base closes.
 */
class ScheduledTask<V extends @Nullable Object> extends TrackedTask implements RunnableScheduledFuture<V> {
    private static final VarHandle WAITERS = Handles.field(MethodHandles.lookup(), "waiters", CountDownLatch.class);

    /** Plain, since it changes only before the state does. */
    long deadline;

    private final @Nullable Event timer;

    /** A {@link Callable} or a {@link Runnable}, as {@link #returnsValue} says, until the task is retired. */
    private @Nullable Object work;

    private final boolean returnsValue;

    /** The result or the failure. It is written before the state. */
    private @Nullable Object outcome;

    /** Made by the first thread that has to wait. */
    private volatile @Nullable CountDownLatch waiters;

    /** Takes a time on the base's clock for the deadline, or zero if nobody will ask for the delay. */
    @SuppressWarnings("this-escape") // The timer only keeps the reference.
    ScheduledTask(TaskDoor door, Object work, boolean returnsValue, long deadline, boolean needsTimer) {
        super(door);
        this.work = requireNonNull(work, "task");
        this.returnsValue = returnsValue;
        this.deadline = deadline;
        this.timer = needsTimer ? door.newTimer(this) : null;
    }

    final Event timer() {
        return requireNonNull(timer);
    }

    @Override
    void submit() {
        if (timer == null) {
            door.executeInOrder(this);
        } else {
            door.start(timer, deadline, 0);
        }
    }

    @Override
    int perform() {
        try {
            if (returnsValue) {
                outcome = ((Callable<?>) requireNonNull(work)).call();
            } else {
                ((Runnable) requireNonNull(work)).run();
            }
            return SUCCEEDED;
        } catch (Throwable error) {
            outcome = error;
            return FAILED;
        }
    }

    final Throwable failure() {
        return (Throwable) requireNonNull(outcome);
    }

    @Override
    final void whenDone() {
        CountDownLatch latch = waiters;
        if (latch != null) {
            latch.countDown();
        }
    }

    @Override
    final void release() {
        work = null;
        if (isCancelled()) {
            outcome = null;
        }
        if (timer != null && timer.isPending()) {
            try {
                door.cancel(timer);
            } catch (OutOfMemoryError ignored) {
                // The timer stays until its deadline, when the run comes here again.
            }
        }
    }

    @Override
    final Runnable asSubmitted() {
        return this;
    }

    @Override
    public final @Nullable Object wrapped() {
        return work;
    }

    @Override
    final long deadline() {
        return deadline;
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
        return (stateBits() & CANCELLED) != 0;
    }

    @Override
    public final boolean isDone() {
        return (stateBits() & DONE) != 0;
    }

    @Override
    public final V get() throws InterruptedException, ExecutionException {
        if (!isDone()) {
            LoopExecutor.checkMayWait(door, "get()");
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
                LoopExecutor.checkMayWait(door, "get()");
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
        if (waiters == null) {
            WAITERS.compareAndSet(this, (CountDownLatch) null, new CountDownLatch(1));
        }
        return requireNonNull(waiters);
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // It is what the callable returned, or null for a runnable.
    private V result() throws ExecutionException {
        if (isCancelled()) {
            throw new CancellationException("The task was cancelled");
        }
        if (stateBits() == FAILED) {
            throw new ExecutionException(failure());
        }
        return (V) outcome;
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
                due == LoopClock.NEVER ? Long.MAX_VALUE : due - door.clock().read(), TimeUnit.NANOSECONDS);
    }

    private long latestDeadline() {
        VarHandle.acquireFence(); // A caller who polls a periodic task must not get an old read again.
        return deadline;
    }

    @Override
    public final int compareTo(Delayed other) {
        if (other instanceof ScheduledTask<?> task && task.door.equals(door)) {
            // A sorted set would drop one of two futures that compare as equal.
            int byDeadline = Long.compare(latestDeadline(), task.latestDeadline());
            return byDeadline != 0 ? byDeadline : Integer.compareUnsigned(ticket, task.ticket);
        }
        return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
    }

    @Override
    public final String toString() {
        return "future of " + Text.describe(this) + (isCancelled() ? ", cancelled" : isDone() ? ", done" : "");
    }
}
