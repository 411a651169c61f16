package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.core.support.StackReserve;
import io.tickloop.core.support.Text;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A task that runs once: its timer and its future in one object of 48 bytes. One without a delay does not use its
 * timer. It goes the way of any task, and so still runs if the base closes.
 */
class ScheduledTask<V extends @Nullable Object> extends TaskState implements RunnableScheduledFuture<V> {
    @SuppressWarnings("rawtypes")
    private static final AtomicReferenceFieldUpdater<ScheduledTask, @Nullable CountDownLatch> DONE =
            AtomicReferenceFieldUpdater.newUpdater(ScheduledTask.class, CountDownLatch.class, "done");

    /** Made by the first thread that has to wait. */
    private volatile @Nullable CountDownLatch done;

    ScheduledTask(LoopExecutor executor, Object work) {
        super(executor, work);
    }

    /** A task whose work is a {@link Callable}, though it may be a {@link Runnable} as well. */
    static class OfCallable<V extends @Nullable Object> extends ScheduledTask<V> {
        OfCallable(LoopExecutor executor, Callable<V> work) {
            super(executor, work);
        }

        @Override
        final @Nullable Object call(Object work) throws Exception {
            return ((Callable<?>) work).call();
        }
    }

    /** What was given to {@code execute}, for the workers to run. Nobody holds its future. */
    static final class OfCommand extends ScheduledTask<@Nullable Void> {
        private final Runnable command;

        OfCommand(LoopExecutor executor, Runnable command) {
            super(executor, command);
            this.command = command;
        }

        @Override
        boolean reportsFailure() {
            return true;
        }

        @Override
        public Runnable asSubmitted() {
            return command;
        }
    }

    // ---- The task.

    @Nullable
    Object call(Object work) throws Exception {
        ((Runnable) work).run();
        return null;
    }

    /** Whether the error handler is told of a failure, as well as the future. */
    boolean reportsFailure() {
        return false;
    }

    /** Ends a run that has not thrown. */
    void succeed(@Nullable Object result) {
        content = result;
        endRun(SUCCEEDED);
    }

    @Override
    final void runClaimed() {
        Object work = requireNonNull(content);
        Object result;
        try {
            result = call(work);
        } catch (Throwable error) {
            if (reportsFailure() && !(isPeriodic() && isCancelled())) {
                executor.workers.report(work, error);
            }
            if (error instanceof InterruptedException && executor.engine.lifecycle.isLoopThread()) {
                Thread.currentThread().interrupt(); // It was meant for the loop's run, unless it was for this task.
            }
            fail(error);
            return;
        }
        succeed(result);
    }

    @Override
    void skip(Throwable refusal) {
        fail(refusal);
    }

    private void fail(Throwable error) {
        content = error;
        endRun(FAILED);
    }

    @Override
    void whenDone() {
        CountDownLatch latch = done;
        if (latch != null) {
            latch.countDown();
        }
    }

    /** For a user who runs the future: it runs on that thread, unless it has begun or is done. */
    @Override
    public final void run() {
        StackReserve.ensure();
        Handover own = takeFromLoop();
        if (own != null) {
            executor.engine.alarm.wakeForCancel();
            own.perform();
        }
    }

    private @Nullable Handover takeFromLoop() {
        executor.engine.lock.lock();
        try {
            leaveLane();
            if (state(word()) == TIMED) {
                return beginHandover() ? handover : null;
            }
            if (state(word()) == QUEUED && handover == null) {
                handover = executor.workers.list(this);
            }
            return handover;
        } finally {
            executor.engine.lock.unlock();
        }
    }

    /** For the close of the base. */
    final void cancelIfNotDue() {
        if (state(word()) == TIMED) {
            cancelUnlessDone();
        }
    }

    @Override
    public Runnable asSubmitted() {
        return this;
    }

    // ---- The future.

    @Override
    public final boolean cancel(boolean mayInterruptIfRunning) {
        StackReserve.ensure();
        boolean cancelled = cancelUnlessDone();
        if (cancelled && mayInterruptIfRunning && state(word()) == RUNNING_CANCELLED) {
            interrupt();
        }
        return cancelled;
    }

    private void interrupt() {
        if (handover != null) {
            handover.interrupt();
            return;
        }
        Engine engine = executor.engine;
        engine.lock.lock();
        try {
            if (state(word()) == RUNNING_CANCELLED) {
                engine.dispatcher.runningTask.interrupt(executor);
            }
        } finally {
            engine.lock.unlock();
        }
    }

    @Override
    public final boolean isCancelled() {
        long state = state(word());
        return state == CANCELLED || state == RUNNING_CANCELLED;
    }

    @Override
    public final boolean isDone() {
        return state(word()) > RUNNING;
    }

    @Override
    public final V get() throws InterruptedException, ExecutionException {
        if (!isDone()) {
            executor.engine.lifecycle.checkMayWait("get()", Long.MAX_VALUE);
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
            executor.engine.lifecycle.checkMayWait("get()", nanos);
            CountDownLatch latch = latch();
            if (!isDone() && !latch.await(nanos, TimeUnit.NANOSECONDS)) {
                throw new TimeoutException("The task has not finished in time");
            }
        }
        return result();
    }

    /** The caller has to look at the state afterwards, since the task may have ended before there was a latch. */
    private CountDownLatch latch() {
        if (done == null) {
            DONE.compareAndSet(this, null, new CountDownLatch(1));
        }
        return requireNonNull(done);
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // It is what the callable returned, or null for a runnable.
    private V result() throws ExecutionException {
        if (isCancelled()) {
            throw new CancellationException("The task was cancelled");
        }
        if (state(word()) == FAILED) {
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
        long due = deadline();
        if (due == 0) {
            return 0;
        }
        long delay = due == Word.NEVER ? Long.MAX_VALUE : due - executor.engine.clock.read();
        return unit.convert(delay, TimeUnit.NANOSECONDS);
    }

    @Override
    public final int compareTo(Delayed other) {
        if (other instanceof ScheduledTask<?> task && task.executor.engine.equals(executor.engine)) {
            // A sorted set would drop one of two futures that compare as equal.
            int byDeadline = Long.compare(deadline(), task.deadline());
            int byOrder = byDeadline != 0 ? byDeadline : Long.compare(addOrder(), task.addOrder());
            return byOrder != 0
                    ? byOrder
                    : Integer.compare(System.identityHashCode(this), System.identityHashCode(task));
        }
        return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
    }

    @Override
    public final String toString() {
        return "future of " + Text.describe(this) + (isCancelled() ? ", cancelled" : isDone() ? ", done" : "");
    }
}
