package io.tickloop.core.executor;

import io.tickloop.EventBase;
import io.tickloop.core.event.Engine;
import io.tickloop.core.inbox.Lifecycle;
import io.tickloop.core.support.Latch;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.StackReserve;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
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
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A {@link ScheduledExecutorService} over a base. After {@link #shutdown}, delayed tasks still run and periodic ones do
 * not, which is also the JDK's default. Tasks run on the loop's thread or on {@link Workers}, to which those without a
 * delay go directly. It terminates when its {@link TaskList} is sealed and empty.
 */
final class LoopExecutor implements ScheduledExecutorService, Supplier<EventBase> {
    // Made beforehand, since closing has to work with a full heap.
    private static final Consumer<Task> STOP_REPEATING = Task::stopRepeating;
    private static final Consumer<Task> INTERRUPT = Task::interruptIfRunning;
    private static final Consumer<Task> CANCEL_IF_NOT_DUE = LoopExecutor::cancelIfNotDue;

    private static final Comparator<Runnable> BY_DEADLINE =
            (one, other) -> Long.compare(((Task) one).deadline(), ((Task) other).deadline());

    private static final long EXIT_CHECK_INTERVAL = TimeUnit.MILLISECONDS.toNanos(100);

    final TaskList tasks;
    final TaskDetails details;

    /** Null if the tasks run on the loop's thread. */
    final @Nullable Workers workers;

    private final Engine engine;
    private final Lifecycle lifecycle;
    private final boolean ownsBase;

    /** Opens when it has been shut down, and its last task is over. */
    private final Latch drained = new Latch();

    LoopExecutor(Engine engine, boolean ownsBase, @Nullable Executor workers) {
        this.engine = engine;
        this.lifecycle = engine.lifecycle;
        this.ownsBase = ownsBase;
        this.workers = workers == null ? null : new Workers(workers, engine);
        // Workers unlist each task themselves, and must not wait while the loop empties the inbox.
        this.tasks = new TaskList(workers == null ? engine.inbox.tasks.lock : new Object(), this::lastTaskIsOver);
        this.details = new TaskDetails(engine, this, true); // Through this, a task keeps its executor alive.
    }

    private void lastTaskIsOver() {
        drained.open();
        if (ownsBase) {
            engine.request(Lifecycle.EXIT);
        }
    }

    /** For {@link EventBase#of}. */
    @Override
    public EventBase get() {
        return engine.base();
    }

    // ---- For its tasks.

    boolean isLoopThread() {
        return lifecycle.isLoopThread();
    }

    void trackLater(Task task) {
        engine.inbox.tracker.add(task);
    }

    void report(Object work, Throwable error) {
        if (workers == null || isLoopThread()) {
            engine.errors.taskFailed(work, error);
        } else {
            workers.report(work, error);
        }
    }

    // ---- Submitting.

    @Override
    public void execute(Runnable command) {
        start(new Command(this, command));
    }

    @Override
    public Future<?> submit(Runnable task) {
        return startFuture(new ScheduledTask<>(details, task, false, 0, false));
    }

    @Override
    public <T extends @Nullable Object> Future<T> submit(Runnable task, T result) {
        return submit(Executors.callable(task, result));
    }

    @Override
    public <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
        return startFuture(new ScheduledTask<T>(details, task, true, 0, false));
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable command, long delay, TimeUnit unit) {
        return startFuture(new ScheduledTask<>(details, command, false, deadline(delay, unit), delay > 0));
    }

    @Override
    public <V extends @Nullable Object> ScheduledFuture<V> schedule(Callable<V> callable, long delay, TimeUnit unit) {
        return startFuture(new ScheduledTask<V>(details, callable, true, deadline(delay, unit), delay > 0));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable command, long first, long period, TimeUnit unit) {
        return repeat(command, deadline(first, unit), positive(period, unit), true);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable command, long first, long delay, TimeUnit unit) {
        return repeat(command, deadline(first, unit), positive(delay, unit), false);
    }

    private ScheduledFuture<?> repeat(Runnable command, long deadline, long period, boolean fixedRate) {
        var task = new PeriodicTask(new TaskDetails(engine, this, false), command, deadline, period, fixedRate);
        start(task);
        return task;
    }

    private long deadline(long delay, TimeUnit unit) {
        return LoopClock.after(engine.clock.read(), unit.toNanos(delay));
    }

    private static long positive(long period, TimeUnit unit) {
        if (period <= 0) {
            throw new IllegalArgumentException("The time between runs must be positive, but is " + period + " " + unit);
        }
        return unit.toNanos(period);
    }

    <T extends @Nullable Object> ScheduledFuture<T> startFuture(ScheduledTask<T> task) {
        if (!task.isDelayed()) {
            task.setAddOrder(engine.inbox.sequence.next()); // For compareTo. A timer gets this number as it is added.
        }
        start(task);
        return task;
    }

    private void start(Task task) {
        StackReserve.ensure();
        if (isShutdown()) {
            throw rejection();
        }
        try {
            if (task instanceof ScheduledTask<?> timer && timer.isDelayed()) {
                timer.startTimer();
            } else if (workers == null) {
                engine.executeInOrder(task);
            } else {
                list(task);
                workers.execute(task);
                return;
            }
        } catch (RuntimeException | Error refusal) {
            if (task.withdraw(Task.REFUSED) || task.status() != Task.HANDED_BACK) {
                throw refusal;
            }
        }
        // The loop's own tasks pass no lane, and those that race with a shutdown or the close may be too late for it.
        if (lifecycle.isLoopThread() || isShutdown()) {
            list(task);
        }
    }

    private void list(Task task) {
        tasks.update(task);
        if (task.status() == Task.REFUSED) {
            throw rejection();
        }
    }

    private RejectedExecutionException rejection() {
        return lifecycle.isClosed()
                ? lifecycle.rejection()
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
        if (lifecycle.isLoopThread()) {
            throw new IllegalStateException(call + " on the loop's own thread would wait for ever, for work that only"
                    + " this thread can do. Call it from another thread.");
        }
    }

    // ---- Shutting down.

    @Override
    public void shutdown() {
        StackReserve.ensure();
        seal();
        tasks.forEach(STOP_REPEATING);
    }

    /** Only the look through the inbox needs memory. So most of it comes first, while nothing has changed yet. */
    private void seal() {
        if (tasks.isSealed()) {
            return;
        }
        engine.inbox.forEachUntracked(entry -> {});
        Consumer<Object> listIfOwn = entry -> {
            if (entry instanceof Task task && task.executor().equals(this)) {
                tasks.update(task);
            }
        };
        tasks.close();
        engine.inbox.forEachUntracked(listIfOwn);
        tasks.seal();
    }

    /** The futures of the tasks that it returns are cancelled, so that nobody waits for them for ever. */
    @Override
    public List<Runnable> shutdownNow() {
        StackReserve.ensure();
        seal();
        // A task that is withdrawn exists nowhere else, so all that needs memory comes first.
        List<Runnable> waiting = new ArrayList<>();
        tasks.forEach(waiting::add);
        withdrawAll(waiting);
        tasks.forEach(INTERRUPT); // Last, or the loop would go on to a task that is not yet withdrawn.
        try {
            Collections.reverse(waiting);
            waiting.sort(BY_DEADLINE);
        } catch (OutOfMemoryError ignored) {
            // Neither fails in the middle of a move, so the list is whole, and only its order is lost.
        }
        for (int i = 0; i < waiting.size(); i++) {
            waiting.set(i, ((Task) waiting.get(i)).asSubmitted());
        }
        return waiting;
    }

    /** Leaves those that it has withdrawn. The newest come first, so that none runs after an older one has gone. */
    private static void withdrawAll(List<Runnable> listed) {
        int withdrawn = 0;
        for (int i = 0; i < listed.size(); i++) {
            var task = (Task) listed.get(i);
            if (task.withdraw(Task.HANDED_BACK)) {
                listed.set(withdrawn, task);
                withdrawn++;
            } else {
                task.stopRepeating();
            }
        }
        while (listed.size() > withdrawn) {
            listed.remove(listed.size() - 1);
        }
    }

    /** Called when the base has run its last task, and emptied its inbox. It needs no memory. */
    void baseClosed() {
        tasks.close();
        tasks.seal();
        tasks.forEach(CANCEL_IF_NOT_DUE);
    }

    private static void cancelIfNotDue(Task task) {
        if (task.awaitsTimer()) {
            task.withdraw(Task.CANCELLED);
        }
        task.stopRepeating();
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
                await(EXIT_CHECK_INTERVAL);
            } catch (InterruptedException e) {
                interrupted = true;
                shutdownNow();
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Whether a task is inside {@link System#exit}, from which it never returns. */
    private boolean isTaskEndingTheJvm() {
        if (Latch.isExiting(engine.loopThread())) {
            return true;
        }
        if (workers == null || !Latch.isJvmShuttingDown()) {
            return false;
        }
        List<Thread> runners = new ArrayList<>();
        tasks.forEach(task -> Optional.ofNullable(task.runner()).ifPresent(runners::add));
        return runners.stream().anyMatch(Latch::isExiting);
    }

    @Override
    public boolean isShutdown() {
        return tasks.isClosed() || lifecycle.isClosed();
    }

    /** One that owns its base has terminated only when that has closed. */
    @Override
    public boolean isTerminated() {
        return drained.isOpen() && (!ownsBase || lifecycle.closed.isOpen());
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        long nanos = unit.toNanos(timeout);
        if (isTerminated() || nanos <= 0) {
            return isTerminated();
        }
        checkMayWait("awaitTermination()");
        return await(nanos);
    }

    private boolean await(long nanos) throws InterruptedException {
        long start = System.nanoTime();
        return drained.await(nanos) && (!ownsBase || lifecycle.closed.await(nanos - (System.nanoTime() - start)));
    }

    @Override
    public String toString() {
        return "executor of " + engine.base();
    }
}
