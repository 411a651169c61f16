package io.tickloop.core.executor;

import static java.util.Objects.requireNonNull;

import io.tickloop.EventBase;
import io.tickloop.core.event.TaskDoor;
import io.tickloop.core.support.Latch;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.StackReserve;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A {@link ScheduledExecutorService} over a base. After {@link #shutdown}, delayed tasks still run and periodic ones do
 * not, which is also the JDK's default.
 *
 * <p>A task is accepted when it gets its slot in the {@link TaskRegistry}, and the executor terminates when the sealed
 * registry is empty. A task that a shutdown's walk may have missed looks at the flags itself afterwards.
 */
final class LoopExecutor implements ScheduledExecutorService, Supplier<EventBase> {
    // Made beforehand, since shutting down has to work with a full heap.
    private static final TaskRegistry.Visitor STOP_REPEATING = TrackedTask::stopRepeating;
    private static final TaskRegistry.Visitor INTERRUPT = TrackedTask::interruptIfRunning;
    private static final TaskRegistry.Visitor CANCEL = TrackedTask::cancelUnlessDone;

    private final TaskDoor door;
    private final boolean ownsBase;
    private final TaskRegistry registry;
    private final Latch terminated;
    private volatile boolean stopped;

    /** One that owns its base has terminated when that has closed. */
    LoopExecutor(TaskDoor door, boolean ownsBase) {
        this.door = door;
        this.ownsBase = ownsBase;
        this.terminated = ownsBase ? door.closed() : new Latch();
        this.registry =
                new TaskRegistry(this::terminate); // Through this, a task keeps its executor from being collected.
    }

    private void terminate() {
        if (ownsBase) {
            door.exit();
        } else {
            terminated.open();
        }
    }

    /** For {@link EventBase#of}. */
    @Override
    public EventBase get() {
        return door.base();
    }

    // ---- Submitting.

    @Override
    public void execute(Runnable command) {
        start(new BareTask(door, requireNonNull(command, "command")));
    }

    @Override
    public Future<?> submit(Runnable task) {
        return start(new ScheduledTask<>(door, task, false, 0, false));
    }

    @Override
    public <T extends @Nullable Object> Future<T> submit(Runnable task, T result) {
        return submit(Executors.callable(task, result));
    }

    @Override
    public <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
        return start(new ScheduledTask<T>(door, task, true, 0, false));
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable command, long delay, TimeUnit unit) {
        return start(new ScheduledTask<>(door, command, false, deadline(delay, unit), delay > 0));
    }

    @Override
    public <V extends @Nullable Object> ScheduledFuture<V> schedule(Callable<V> callable, long delay, TimeUnit unit) {
        return start(new ScheduledTask<V>(door, callable, true, deadline(delay, unit), delay > 0));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable command, long first, long period, TimeUnit unit) {
        return start(new PeriodicTask(door, command, deadline(first, unit), positive(period, unit), true));
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable command, long first, long delay, TimeUnit unit) {
        return start(new PeriodicTask(door, command, deadline(first, unit), positive(delay, unit), false));
    }

    private long deadline(long delay, TimeUnit unit) {
        return LoopClock.after(door.clock().read(), unit.toNanos(delay));
    }

    private static long positive(long period, TimeUnit unit) {
        if (period <= 0) {
            throw new IllegalArgumentException("The time between runs must be positive, but is " + period + " " + unit);
        }
        return unit.toNanos(period);
    }

    @SuppressWarnings("CanIgnoreReturnValueSuggester")
    private <T extends TrackedTask> T start(T task) {
        StackReserve.ensure();
        if (!registry.add(task)) {
            door.checkOpen();
            throw new RejectedExecutionException("The executor has been shut down, and takes no more tasks");
        }
        try {
            task.submit();
        } catch (RuntimeException | Error refusal) {
            if (task.withdraw(TrackedTask.CANCELLED) || (task.stateBits() & TrackedTask.HANDED_BACK) == 0) {
                throw refusal;
            }
        }
        if (registry.isSealed()) {
            catchUpWithShutdown(task);
        }
        return task;
    }

    private void catchUpWithShutdown(TrackedTask task) {
        if ((stopped || task.isPeriodic()) && task.withdraw(TrackedTask.CANCELLED)) {
            throw new RejectedExecutionException("The executor was shut down while the task was being submitted");
        }
        task.stopRepeating();
        if (stopped) {
            task.interruptIfRunning();
        }
        if (task.isWithdrawn()) {
            task.release(); // It may have been withdrawn before its timer was added.
        }
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(Collection<? extends Callable<T>> callables)
            throws InterruptedException {
        return invokeAll(callables, Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(
            Collection<? extends Callable<T>> callables, long timeout, TimeUnit unit) throws InterruptedException {
        return new Invocation<T>(this, door, callables, unit.toNanos(timeout)).all();
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> callables)
            throws InterruptedException, ExecutionException {
        try {
            return invokeAny(callables, Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (TimeoutException afterCenturies) {
            throw new ExecutionException(afterCenturies);
        }
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(
            Collection<? extends Callable<T>> callables, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return new Invocation<T>(this, door, callables, unit.toNanos(timeout)).any();
    }

    static void checkMayWait(TaskDoor door, String call) {
        if (door.base().isLoopThread()) {
            throw new IllegalStateException(call + " on the loop's own thread would wait for ever, for work that only"
                    + " this thread can do. Call it from another thread.");
        }
    }

    // ---- Shutting down.

    @Override
    public void shutdown() {
        StackReserve.ensure();
        registry.seal();
        registry.forEach(STOP_REPEATING);
    }

    /** The futures of the tasks that it returns are cancelled, so that nobody waits for them for ever. */
    @Override
    public List<Runnable> shutdownNow() {
        StackReserve.ensure();
        var withdrawal = new Withdrawal();
        stopped = true;
        registry.seal();
        withdrawal.takeFrom(registry);
        registry.forEach(INTERRUPT); // Last, or the loop would go on to a task that is not yet withdrawn.
        return withdrawal.asSubmitted();
    }

    /** Called when the base has run its last task. */
    void baseClosed() {
        stopped = true;
        registry.seal();
        registry.forEach(CANCEL);
    }

    /**
     * From Java 19 on, this takes the place of {@code ExecutorService.close()}, which a shutdown hook could hang in.
     */
    @SuppressWarnings("MissingOverride")
    public void close() {
        shutdown();
        if (!isTerminated()) {
            checkMayWait(door, "close()");
        }
        boolean interrupted = false;
        while (!isTerminated() && !Latch.isExiting(door.loopThread())) {
            try {
                terminated.await(TimeUnit.MILLISECONDS.toNanos(100));
            } catch (InterruptedException e) {
                interrupted = true;
                shutdownNow();
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public boolean isShutdown() {
        return registry.isSealed() || door.base().isClosed();
    }

    @Override
    public boolean isTerminated() {
        return terminated.isOpen();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        long nanos = unit.toNanos(timeout);
        if (isTerminated() || nanos <= 0) {
            return isTerminated();
        }
        checkMayWait(door, "awaitTermination()");
        return terminated.await(nanos);
    }

    @Override
    public String toString() {
        return "executor of " + door.base();
    }
}
