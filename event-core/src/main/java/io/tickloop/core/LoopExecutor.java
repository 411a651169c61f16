package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.EventBase;
import io.tickloop.core.monitor.PendingCounts;
import io.tickloop.core.support.Classes;
import io.tickloop.core.support.JvmExit;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Padded;
import io.tickloop.core.support.StackReserve;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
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
 * not, which is also the JDK's default. Tasks run on the loop's thread or on {@link Workers}, to which those without a
 * delay go directly. It is thread-safe.
 */
final class LoopExecutor extends Padded implements ScheduledExecutorService, Supplier<EventBase> {
    static {
        Classes.initialise(ScheduledTask.class);
    }

    final Engine engine;

    /** Tells it from the base's other executors. It is positive. */
    final long number;

    final Workers workers;
    final Shutdown shutdown;

    // Parts of the engine that each task needs. After every atomic step, a chain of fields would be read anew.
    final Timers timers;
    final PendingCounts counts;
    final RunningTask runningTask;

    LoopExecutor(Engine engine, long number, boolean ownsBase, @Nullable Executor pool) {
        this.engine = engine;
        this.number = number;
        timers = engine.levels.standard.timers;
        counts = engine.counts;
        runningTask = engine.dispatcher.runningTask;
        workers = new Workers(pool, engine);
        shutdown = new Shutdown(this, engine, ownsBase);
    }

    /** For {@link EventBase#of}. */
    @Override
    public EventBase get() {
        return engine.base;
    }

    // ---- Submitting.

    @Override
    public void execute(Runnable command) {
        requireNonNull(command, "command");
        if (workers.exist()) {
            start(new ScheduledTask.OfCommand(this, command), 0);
            return;
        }
        var task = new Command(this, command);
        checkAccepting();
        engine.executeInOrder(task);
        refuseIfLate(task);
    }

    @Override
    public Future<?> submit(Runnable task) {
        return queue(new ScheduledTask<>(this, task), 0);
    }

    @Override
    public <T extends @Nullable Object> Future<T> submit(Runnable task, T result) {
        return submit(Executors.callable(task, result));
    }

    @Override
    public <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
        return queue(new ScheduledTask.OfCallable<>(this, task), 0);
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable command, long delay, TimeUnit unit) {
        return schedule(new ScheduledTask<>(this, command), unit.toNanos(delay));
    }

    @Override
    public <V extends @Nullable Object> ScheduledFuture<V> schedule(Callable<V> callable, long delay, TimeUnit unit) {
        return schedule(new ScheduledTask.OfCallable<>(this, callable), unit.toNanos(delay));
    }

    private <V extends @Nullable Object> ScheduledFuture<V> schedule(ScheduledTask<V> task, long delay) {
        long deadline = LoopClock.after(engine.clock.read(), delay);
        if (delay <= 0) {
            return queue(task, deadline);
        }
        checkAccepting();
        task.addTimer(deadline);
        refuseIfLate(task);
        return task;
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable command, long first, long period, TimeUnit unit) {
        return repeat(new PeriodicTask(this, command, positive(period, unit), true), unit.toNanos(first));
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable command, long first, long delay, TimeUnit unit) {
        return repeat(new PeriodicTask(this, command, positive(delay, unit), false), unit.toNanos(first));
    }

    private static long positive(long period, TimeUnit unit) {
        if (period <= 0) {
            throw new IllegalArgumentException("The time between runs must be positive, but is " + period + " " + unit);
        }
        return unit.toNanos(period);
    }

    /** One that races with a shutdown is refused, unless it has run already. Then it is cancelled like the others. */
    private ScheduledFuture<?> repeat(PeriodicTask task, long delay) {
        checkAccepting();
        task.addTimer(LoopClock.after(engine.clock.read(), delay));
        if (isShutdown()) {
            if (task.withdrawIfLate() && !task.hasRepeated()) {
                throw rejection();
            }
            task.cancelUnlessDone();
        }
        return task;
    }

    /** Submits a task that has no delay. */
    <T extends @Nullable Object> ScheduledFuture<T> queue(ScheduledTask<T> task, long deadline) {
        start(task, deadline);
        return task;
    }

    private void start(ScheduledTask<?> task, long deadline) {
        checkAccepting();
        task.prepareQueued(deadline);
        if (workers.exist()) {
            handOver(task);
        } else {
            engine.executeInOrder(task);
            refuseIfLate(task);
        }
    }

    private void handOver(ScheduledTask<?> task) {
        Handover handover = workers.listUnlessShutDown(task);
        if (handover == null) {
            throw rejection();
        }
        try {
            workers.execute(handover);
        } catch (RuntimeException | Error refusal) {
            if (task.cancelUnlessDone() || !task.isCancelled()) {
                throw refusal; // Otherwise shutdownNow() has returned it.
            }
        }
    }

    private void checkAccepting() {
        StackReserve.ensure();
        if (isShutdown()) {
            throw rejection();
        }
    }

    private void refuseIfLate(Task task) {
        if (isShutdown() && task.withdrawIfLate()) {
            throw rejection();
        }
    }

    private RejectedExecutionException rejection() {
        return engine.lifecycle.isClosed()
                ? engine.lifecycle.rejection()
                : new RejectedExecutionException("The executor has been shut down, and takes no more tasks");
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(Collection<? extends Callable<T>> callables)
            throws InterruptedException {
        return invokeAll(callables, Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(
            Collection<? extends Callable<T>> callables, long timeout, TimeUnit unit) throws InterruptedException {
        return new Invocation<T>(this, callables, unit.toNanos(timeout)).all();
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
        return new Invocation<T>(this, callables, unit.toNanos(timeout)).any();
    }

    void checkMayWait(String call) {
        if (engine.lifecycle.isLoopThread()) {
            throw new IllegalStateException(call + " on the loop's own thread would wait for ever, for work that only"
                    + " this thread can do. Call it from another thread.");
        }
    }

    // ---- Shutting down.

    @Override
    public void shutdown() {
        StackReserve.ensure();
        shutdown.seal();
    }

    /** The futures of the tasks that it returns are cancelled, so that nobody waits for them for ever. */
    @Override
    public List<Runnable> shutdownNow() {
        StackReserve.ensure();
        return shutdown.stopAll();
    }

    /**
     * From Java 19 on, this takes the place of {@code ExecutorService.close()}, which a shutdown hook could hang in.
     */
    @SuppressWarnings("MissingOverride")
    public void close() {
        shutdown();
        if (!isTerminated()) {
            checkMayWait("close()");
        }
        boolean interrupted = false;
        while (!isTerminated() && !isTaskEndingTheJvm()) {
            try {
                shutdown.awaitTermination(TimeUnit.MILLISECONDS.toNanos(JvmExit.POLL_MILLIS));
            } catch (InterruptedException e) {
                interrupted = true;
                shutdownNow();
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean isTaskEndingTheJvm() {
        return JvmExit.hasBegun()
                && (JvmExit.isCalledBy(engine.lifecycle.loopThread())
                        || workers.listed().stream().anyMatch(handover -> JvmExit.isCalledBy(handover.runner())));
    }

    @Override
    public boolean isShutdown() {
        return shutdown.isClosed() || engine.lifecycle.isClosed();
    }

    @Override
    public boolean isTerminated() {
        return shutdown.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        long nanos = unit.toNanos(timeout);
        if (isTerminated() || nanos <= 0) {
            return isTerminated();
        }
        checkMayWait("awaitTermination()");
        return shutdown.awaitTermination(nanos);
    }

    @Override
    public String toString() {
        return "executor of " + engine.base;
    }
}
