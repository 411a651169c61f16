package io.tickloop.core.executor;

import static java.util.Objects.requireNonNull;

import io.tickloop.Ready;
import io.tickloop.core.event.CoreEvent;
import io.tickloop.core.event.StateWord;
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
 * A task that runs once: its timer and its future in one object. One without a delay does not add its timer. It goes
 * the way of any task, and so still runs if the base closes.
 */
class ScheduledTask<V extends @Nullable Object> extends CoreEvent implements Task, RunnableScheduledFuture<V> {
    private static final VarHandle STATUS = Handles.field(MethodHandles.lookup(), "status", short.class);
    private static final VarHandle RUNNER = Handles.field(MethodHandles.lookup(), "runner", Thread.class);

    /** Plain, since it changes only before the status does. */
    long deadline;

    private final boolean returnsValue;
    private final boolean delayed;

    /**
     * The work, until the end of its run puts the result or the failure in its place. That keeps a task at 80 bytes.
     */
    private @Nullable Object content;

    private volatile short status;

    private volatile @Nullable Thread runner;

    private @Nullable Task older;
    private @Nullable Task newer;

    ScheduledTask(TaskDetails details, Object work, boolean returnsValue, long deadline, boolean delayed) {
        super(details);
        this.content = requireNonNull(work, "task");
        this.returnsValue = returnsValue;
        this.deadline = deadline;
        this.delayed = delayed;
    }

    // ---- The timer.

    final boolean isDelayed() {
        return delayed;
    }

    /** Adds it for the first time, or throws and changes nothing. */
    final void startTimer() {
        addNew(deadline);
    }

    /** For a task that is over. One that is still in the inbox is left to {@link #leaveInbox}. */
    final void stopTimer() {
        long word = word();
        if (!StateWord.isPending(word)) {
            return;
        }
        try {
            if (StateWord.has(word, StateWord.SUBMITTED)) {
                engine().inbox.alarm.wakeUnlessNapping();
            } else {
                applyCancel();
            }
        } catch (OutOfMemoryError ignored) {
            // The timer stays until its deadline, and then finds the task over.
        }
    }

    /** A cancel changes the status and then reads the word. This does it the other way round, so one sees the other. */
    @Override
    public final long leaveInbox() {
        if (!isOver()) {
            super.leaveInbox();
        }
        boolean over = isOver(); // Before track(), since a task that is reset does not come back to be unlisted.
        track();
        if (!over) {
            return word();
        }
        reset();
        return 0;
    }

    /** The status settles whether it runs, so the word needs no compare-and-set. */
    @Override
    public final boolean claimDue(long expected) {
        reset();
        return true;
    }

    @Override
    protected final void invoke(Ready timedOut) {
        Workers workers = executor().workers;
        if (workers == null) {
            run();
        } else {
            handOver(workers);
        }
    }

    void handOver(Workers workers) {
        workers.executeDue(this);
    }

    @Override
    protected final String describe() {
        return Text.describe(this);
    }

    // ---- The task.

    @Override
    public void run() {
        Task.super.run();
    }

    @Override
    public void perform() {
        try {
            if (returnsValue) {
                content = ((Callable<?>) work()).call();
            } else {
                ((Runnable) work()).run();
                content = null;
            }
        } catch (Throwable error) {
            fail(error);
            return;
        }
        finishRun(SUCCEEDED);
    }

    final Object work() {
        return requireNonNull(content);
    }

    @Override
    public void skip(Throwable refusal) {
        fail(refusal);
    }

    /** Finishes the run that has been claimed. */
    final void fail(Throwable error) {
        if (error instanceof InterruptedException && executor().isLoopThread()) {
            Thread.currentThread().interrupt(); // It was meant for the loop's run, unless finishRun clears it.
        }
        content = error;
        finishRun(FAILED);
    }

    @Override
    public void whenDone() {
        CountDownLatch done = ((TaskDetails) latestDetails()).done;
        if (done != null) {
            done.countDown();
        }
    }

    @Override
    public final void release() {
        if (isCancelled()) {
            content = null;
        }
        stopTimer();
    }

    @Override
    public final LoopExecutor executor() {
        return ((TaskDetails) details()).executor;
    }

    @Override
    public final long deadline() {
        return deadline;
    }

    @Override
    public final boolean awaitsTimer() {
        return StateWord.isPending(word());
    }

    @Override
    public final Runnable asSubmitted() {
        return this;
    }

    @Override
    public final @Nullable Object wrapped() {
        return isOver() ? null : content;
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
        return (status() & CANCELLED) != 0;
    }

    @Override
    public final boolean isDone() {
        return (status() & DONE) != 0;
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
        if (status() == FAILED) {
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

    // ---- Storage.

    @Override
    public final int status() {
        return status;
    }

    @Override
    public final boolean replaceStatus(int expected, int next) {
        return STATUS.compareAndSet(this, (short) expected, (short) next);
    }

    @Override
    public final @Nullable Thread runner() {
        return runner;
    }

    @Override
    public final void setRunner(@Nullable Thread thread) {
        RUNNER.setOpaque(this, thread);
    }

    @Override
    public final @Nullable Task older() {
        return older;
    }

    @Override
    public final void setOlder(@Nullable Task task) {
        older = task;
    }

    @Override
    public final @Nullable Task newer() {
        return newer;
    }

    @Override
    public final void setNewer(@Nullable Task task) {
        newer = task;
    }
}
