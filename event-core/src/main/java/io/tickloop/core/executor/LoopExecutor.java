package io.tickloop.core.executor;

import static java.util.Objects.requireNonNull;

import io.tickloop.core.engine.Engine;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/**
 * A {@link ScheduledExecutorService} over a base. After {@link #shutdown}, delayed tasks still run and periodic ones do
 * not, which is also the JDK's default.
 *
 * <p>One atomic number holds the count of live tasks and the shutdown flag, so a task is either refused or counted
 * before the executor can terminate. A task that is counted but not yet in the set when a shutdown goes through it
 * looks at the flags itself afterwards.
 */
final class LoopExecutor implements ScheduledExecutorService {
    private static final long SHUT_DOWN = Long.MIN_VALUE;

    final Engine engine;
    private final boolean ownsBase;
    private final Set<ExecutorTask<?>> tasks = ConcurrentHashMap.newKeySet();
    private final AtomicLong state = new AtomicLong();
    private final CountDownLatch terminated = new CountDownLatch(1);
    private volatile boolean stopped;

    @SuppressWarnings("FutureReturnValueIgnored") // Counting down cannot fail.
    LoopExecutor(Engine engine, boolean ownsBase) {
        this.engine = engine;
        this.ownsBase = ownsBase;
        if (ownsBase) {
            engine.lifecycle.closed.thenRun(terminated::countDown);
        }
    }

    // ---- Submitting.

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // This kind of task reports its own failure.
    public void execute(Runnable command) {
        start(ExecutorTask.unobserved(this, requireNonNull(command, "command")));
    }

    @Override
    public Future<?> submit(Runnable task) {
        return schedule(task, 0, TimeUnit.NANOSECONDS);
    }

    @Override
    public <T> Future<T> submit(Runnable task, T result) {
        return submit(Executors.callable(task, result));
    }

    @Override
    public <T> Future<T> submit(Callable<T> task) {
        return schedule(task, 0, TimeUnit.NANOSECONDS);
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable command, long delay, TimeUnit unit) {
        return schedule(Executors.callable(command), delay, unit);
    }

    @Override
    public <V> ScheduledFuture<V> schedule(Callable<V> callable, long delay, TimeUnit unit) {
        return start(ExecutorTask.once(this, callable, unit.toNanos(delay), task -> {}));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable command, long first, long period, TimeUnit unit) {
        return start(ExecutorTask.periodic(this, command, unit.toNanos(first), positive(period, unit), true));
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable command, long first, long delay, TimeUnit unit) {
        return start(ExecutorTask.periodic(this, command, unit.toNanos(first), positive(delay, unit), false));
    }

    private static long positive(long period, TimeUnit unit) {
        if (period <= 0) {
            throw new IllegalArgumentException("The time between runs must be positive, but is " + period + " " + unit);
        }
        return unit.toNanos(period);
    }

    <V> ExecutorTask<V> start(ExecutorTask<V> task) {
        engine.checkTaskAccepted();
        if (state.getAndUpdate(count -> count < 0 ? count : count + 1) < 0) {
            throw new RejectedExecutionException("The executor has been shut down, and takes no more tasks");
        }
        tasks.add(task);
        if ((stopped || (task.isPeriodic() && isShutdown())) && task.withdraw()) {
            throw new RejectedExecutionException("The executor was shut down while the task was being submitted");
        }
        try {
            task.submit();
        } catch (RejectedExecutionException e) {
            task.withdraw();
            throw e;
        }
        return task;
    }

    /** Called once for each task that was started, when it will not run any more. */
    void retire(ExecutorTask<?> task) {
        tasks.remove(task);
        if (state.decrementAndGet() == SHUT_DOWN) {
            terminate();
        }
    }

    @Override
    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> callables) throws InterruptedException {
        return invokeAll(callables, Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    }

    @Override
    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> callables, long timeout, TimeUnit unit)
            throws InterruptedException {
        return new Invocation<T>(this, unit.toNanos(timeout)).all(callables);
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> callables)
            throws InterruptedException, ExecutionException {
        try {
            return invokeAny(callables, Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (TimeoutException afterCenturies) {
            throw new ExecutionException(afterCenturies);
        }
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> callables, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return new Invocation<T>(this, unit.toNanos(timeout)).any(callables);
    }

    void checkMayWait(String call) {
        if (engine.base.isLoopThread()) {
            throw new IllegalStateException(call + " on the loop's own thread would wait for ever, for work that only"
                    + " this thread can do. Call it from another thread.");
        }
    }

    // ---- Shutting down.

    @Override
    public void shutdown() {
        if (state.getAndUpdate(count -> count | SHUT_DOWN) == 0) {
            terminate();
        }
        for (ExecutorTask<?> task : tasks) {
            if (task.isPeriodic()) {
                task.cancel(false);
            }
        }
    }

    /** The futures of the tasks that it returns are cancelled, so that nobody waits for them for ever. */
    @Override
    public List<Runnable> shutdownNow() {
        stopped = true;
        boolean wasIdle = state.getAndUpdate(count -> count | SHUT_DOWN) == 0;
        List<ExecutorTask<?>> withdrawn = new ArrayList<>();
        for (ExecutorTask<?> task : tasks) {
            if (task.withdraw()) {
                withdrawn.add(task);
            }
        }
        tasks.forEach(ExecutorTask::interruptIfRunning); // Last, or the loop would go on to a task not yet withdrawn.
        if (wasIdle) {
            terminate();
        }
        return withdrawn.stream()
                .sorted(ExecutorTask.BY_DEADLINE)
                .map(ExecutorTask::asSubmitted)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** Called when the base has run its last task. A future that was given to {@link #execute} is cancelled too. */
    void baseClosed() {
        for (Runnable neverRan : shutdownNow()) {
            if (neverRan instanceof Future<?> future) {
                future.cancel(false);
            }
        }
    }

    private void terminate() {
        if (ownsBase) {
            engine.base.exit();
        } else {
            terminated.countDown();
        }
    }

    @Override
    public boolean isShutdown() {
        return state.get() < 0;
    }

    @Override
    public boolean isTerminated() {
        return terminated.getCount() == 0;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        if (!isTerminated() && timeout > 0) {
            checkMayWait("awaitTermination()");
        }
        return terminated.await(timeout, unit);
    }

    @Override
    public String toString() {
        return "executor of " + engine.base + " with " + tasks.size() + " tasks";
    }
}
