package io.tickloop.core.executor;

import io.tickloop.core.engine.Details;
import io.tickloop.core.engine.Engine;
import io.tickloop.core.engine.StateWord;
import io.tickloop.core.engine.TaskEvent;
import io.tickloop.core.support.LoopClock;
import java.util.Comparator;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A task of a {@link LoopExecutor}, and its future. One with a delay rides on a timer; one without goes the way of any
 * task, and so still runs if the base closes.
 *
 * <p>A private lock guards who may start, interrupt or retire it. The user's code runs outside that lock.
 */
final class ExecutorTask<V> extends FutureTask<V> implements RunnableScheduledFuture<V> {
    static final Comparator<ExecutorTask<?>> BY_DEADLINE = Comparator.comparingLong(task -> task.deadline);

    private final LoopExecutor executor;
    private final Engine engine;
    private final @Nullable TaskEvent timer;
    private final long period;
    private final boolean fixedRate;
    private final Consumer<? super ExecutorTask<V>> whenDone;

    /** What was given to {@code execute}. Nobody holds this future then, so a failure goes to the error handler. */
    private @Nullable Runnable unobserved;

    private volatile long deadline;

    private final Object lock = new Object();
    private @Nullable Thread runner;
    private boolean interruptedRunner;
    private boolean retired;

    private ExecutorTask(
            LoopExecutor executor,
            Callable<V> callable,
            long delay,
            long period,
            boolean fixedRate,
            Consumer<? super ExecutorTask<V>> whenDone) {
        super(callable);
        this.executor = executor;
        this.engine = executor.engine;
        this.period = period;
        this.fixedRate = fixedRate;
        this.whenDone = whenDone;
        this.deadline = LoopClock.after(engine.clock.read(), delay);
        this.timer = delay > 0 || period != Details.NONE ? new TaskEvent(engine, this) : null;
    }

    static <V> ExecutorTask<V> once(
            LoopExecutor executor, Callable<V> callable, long delay, Consumer<? super ExecutorTask<V>> whenDone) {
        return new ExecutorTask<>(executor, callable, delay, Details.NONE, false, whenDone);
    }

    static ExecutorTask<?> unobserved(LoopExecutor executor, Runnable command) {
        ExecutorTask<?> task = once(executor, Executors.callable(command), 0, done -> {});
        task.unobserved = command;
        return task;
    }

    static ExecutorTask<?> periodic(
            LoopExecutor executor, Runnable command, long delay, long period, boolean fixedRate) {
        return new ExecutorTask<>(executor, Executors.callable(command), delay, period, fixedRate, done -> {});
    }

    void submit() {
        if (timer == null) {
            engine.execute(this);
            return;
        }
        synchronized (lock) {
            if (!retired) {
                timer.applyAdd(deadline, Details.NONE, null);
            }
        }
    }

    @Override
    public void run() {
        synchronized (lock) {
            if (retired || runner != null) {
                return;
            }
            runner = Thread.currentThread();
        }
        boolean again = false;
        try {
            if (isPeriodic()) {
                again = runAndReset();
            } else {
                super.run();
            }
        } finally {
            afterRun(again);
        }
    }

    private void afterRun(boolean succeeded) {
        synchronized (lock) {
            runner = null;
            if (interruptedRunner) {
                interruptedRunner = false;
                Thread.interrupted(); // It was meant for this task, and must not end the run or hit the next task.
            }
            if (succeeded && !isDone() && !executor.isShutdown()) {
                deadline = LoopClock.after(fixedRate ? deadline : engine.clock.read(), period);
                submit();
                return;
            }
        }
        withdraw();
    }

    /** Retires and cancels the task unless it is running, and returns whether this call was the one to do so. */
    boolean withdraw() {
        synchronized (lock) {
            if (retired || runner != null) {
                return false;
            }
            retired = true;
            if (timer != null) {
                timer.cancel();
            }
        }
        boolean cancelled = super.cancel(false);
        executor.retire(this);
        return cancelled;
    }

    void interruptIfRunning() {
        synchronized (lock) {
            if (runner != null) {
                interruptedRunner = true;
                runner.interrupt();
            }
        }
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        if (!super.cancel(false)) {
            return false;
        }
        withdraw();
        if (mayInterruptIfRunning) {
            interruptIfRunning();
        }
        return true;
    }

    /** What {@code shutdownNow} hands back. */
    Runnable asSubmitted() {
        return unobserved == null ? this : unobserved;
    }

    @Override
    protected void setException(Throwable error) {
        super.setException(error);
        if (unobserved != null) {
            engine.errors.taskFailed(unobserved, error);
        }
    }

    @Override
    protected void done() {
        whenDone.accept(this);
    }

    @Override
    public V get() throws InterruptedException, ExecutionException {
        if (!isDone()) {
            executor.checkMayWait("get()");
        }
        return super.get();
    }

    @Override
    public V get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        if (!isDone() && timeout > 0) {
            executor.checkMayWait("get()");
        }
        return super.get(timeout, unit);
    }

    @Override
    public boolean isPeriodic() {
        return period != Details.NONE;
    }

    @Override
    public long getDelay(TimeUnit unit) {
        long due = deadline;
        return unit.convert(due == StateWord.NEVER ? Long.MAX_VALUE : due - engine.clock.read(), TimeUnit.NANOSECONDS);
    }

    @Override
    public int compareTo(Delayed other) {
        if (other instanceof ExecutorTask<?> task && task.engine.equals(engine)) {
            return BY_DEADLINE.compare(this, task);
        }
        return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
    }
}
