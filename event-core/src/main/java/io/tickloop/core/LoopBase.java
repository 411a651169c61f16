package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.Callback;
import io.tickloop.CloseHook;
import io.tickloop.CommonTimeout;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.Feature;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.RunResult;
import io.tickloop.Statistics;
import io.tickloop.WallSchedule;
import io.tickloop.Watcher;
import io.tickloop.core.monitor.StallDetector;
import io.tickloop.core.provider.OpenBackend;
import io.tickloop.core.support.Nanos;
import io.tickloop.core.support.Padded;
import io.tickloop.core.support.Settings;
import io.tickloop.core.support.StackReserve;
import io.tickloop.core.support.Text;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.nio.channels.SelectableChannel;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The users' side of a base. It checks each call and hands it to the part that does the work. */
final class LoopBase extends Padded implements EventBase {
    final Engine engine;
    final Loop loop;
    final Runner runner;

    private final Lifecycle lifecycle;
    private final OpenBackend backend;
    final Sources sources;
    private final CloseHooks closeHooks;
    private final Futures futures;

    LoopBase(String name, Settings settings, OpenBackend backend, Supplier<? extends TimerQueue<TimerNode>> queues) {
        this.backend = backend;
        engine = new Engine(this, name, settings, backend.backend(), queues);
        lifecycle = engine.lifecycle;
        sources = new Sources(engine, backend, settings);
        loop = new Loop(engine, sources, settings);
        closeHooks = new CloseHooks(lifecycle);
        futures = new Futures(engine);
        runner = new Runner(engine, loop, sources, closeHooks, futures, settings);
        if (settings.stallListener != null) {
            closeHooks.add(StallDetector.start(
                    name, engine.monitor, lifecycle::loopThread, settings.stallThreshold, settings.stallListener));
        }
    }

    // ---- Events.

    @Override
    public Event newTimer(Callback<? super Event> callback) {
        return new TimerEvent(engine, checked(callback));
    }

    @Override
    public IoEvent newIo(SelectableChannel channel, Interest interest, Callback<? super IoEvent> callback) {
        backend.requireChannels();
        return new ChannelEvent(engine, sources.io(), requireNonNull(channel, "channel"), interest, checked(callback));
    }

    @Override
    public IoEvent newIo(int descriptor, Interest interest, Callback<? super IoEvent> callback) {
        backend.require(Feature.RAW_DESCRIPTORS, "A raw descriptor");
        return new ChannelEvent(engine, sources.io(), descriptor, interest, checked(callback));
    }

    @Override
    public Watcher newSignal(String name, Callback<? super Watcher> callback) {
        return new SignalEvent(engine, sources.signals(), name, checked(callback));
    }

    @Override
    public Watcher newWallTimer(Instant time, Callback<? super Watcher> callback) {
        return new WallEvent(
                engine, sources.wallTimers(), new WallTimes.Once(requireNonNull(time, "time")), checked(callback));
    }

    @Override
    public Watcher newWallTimer(Duration interval, Duration offset, Callback<? super Watcher> callback) {
        return new WallEvent(engine, sources.wallTimers(), new WallTimes.Aligned(interval, offset), checked(callback));
    }

    @Override
    public Watcher newWallTimer(WallSchedule schedule, Callback<? super Watcher> callback) {
        var times = new WallTimes.Scheduled(requireNonNull(schedule, "schedule"));
        return new WallEvent(engine, sources.wallTimers(), times, checked(callback));
    }

    @Override
    public Watcher newPrepare(Callback<? super Watcher> callback) {
        return new HookEvent(engine, sources.hooks(), HookEvent.Phase.PREPARE, checked(callback));
    }

    @Override
    public Watcher newCheck(Callback<? super Watcher> callback) {
        return new HookEvent(engine, sources.hooks(), HookEvent.Phase.CHECK, checked(callback));
    }

    @Override
    public Watcher newIdle(Callback<? super Watcher> callback) {
        return new HookEvent(engine, sources.hooks(), HookEvent.Phase.IDLE, checked(callback));
    }

    private <C> C checked(C callback) {
        lifecycle.checkOpen();
        return requireNonNull(callback, "callback");
    }

    @Override
    public CommonTimeout commonTimeout(Duration duration) {
        lifecycle.checkOpen();
        return CommonDuration.of(engine, duration);
    }

    // ---- Tasks.

    @Override
    public Event schedule(Duration delay, Runnable task) {
        return schedule(Nanos.of(delay), TimeUnit.NANOSECONDS, task);
    }

    @Override
    public Event schedule(long delay, TimeUnit unit, Runnable task) {
        StackReserve.ensure();
        var timer = new TaskEvent(engine, requireNonNull(task, "task"));
        timer.addNew(engine, engine.deadlineAfter(unit.toNanos(delay)));
        return timer;
    }

    @Override
    public void execute(Runnable task) {
        StackReserve.ensure();
        engine.execute(plain(task), true);
    }

    @Override
    public void executeUnlimited(Runnable task) {
        StackReserve.ensure();
        engine.execute(plain(task), false);
    }

    /**
     * An executor's future is a {@link Runnable} too, and the loop must not take it for one that it was submitted as.
     */
    @SuppressWarnings("UnnecessaryMethodReference")
    private static Runnable plain(Runnable task) {
        return requireNonNull(task, "task") instanceof Timed ? task::run : task;
    }

    @Override
    public <T> CompletableFuture<T> offload(Executor executor, Callable<T> work) {
        return new Outside<T>(engine, futures).from(requireNonNull(executor, "executor"), requireNonNull(work, "work"));
    }

    @Override
    public <T> CompletableFuture<T> keepRunningUntil(CompletionStage<T> stage) {
        return new Outside<T>(engine, futures).from(requireNonNull(stage, "stage"));
    }

    @Override
    public <T> CompletableFuture<T> withTimeout(CompletableFuture<T> future, Duration timeout) {
        return futures.withTimeout(requireNonNull(future, "future"), Nanos.of(timeout));
    }

    @Override
    public CompletableFuture<Void> delay(Duration delay) {
        return futures.delay(Nanos.of(delay));
    }

    @Override
    public CloseHook onClose(Runnable task) {
        return closeHooks.add(plain(task));
    }

    @Override
    public ScheduledExecutorService asScheduledExecutor() {
        lifecycle.checkOpen();
        return futures.newExecutor(null, null);
    }

    @Override
    public ScheduledExecutorService asScheduledExecutor(Executor workers) {
        lifecycle.checkOpen();
        return futures.newExecutor(null, requireNonNull(workers, "workers"));
    }

    /** It starts the base with its first task, and ends that run when it terminates. */
    ScheduledExecutorService newOwningExecutor(@Nullable Executor workers) {
        return futures.newExecutor(runner.prepareStart(), workers);
    }

    // ---- Running and stopping.

    @Override
    public RunResult run() {
        return runner.run(RunMode.UNTIL_NOTHING_PENDING);
    }

    @Override
    public RunResult runUntilStopped() {
        return runner.run(RunMode.UNTIL_STOPPED);
    }

    @Override
    public RunResult runOnce() {
        return runner.run(RunMode.ONCE);
    }

    @Override
    public RunResult runNonBlocking() {
        return runner.run(RunMode.NON_BLOCKING);
    }

    @Override
    public EventBase start() {
        runner.start(null);
        return this;
    }

    @Override
    public EventBase startOn(Executor host) {
        runner.start(requireNonNull(host, "host"));
        return this;
    }

    @Override
    public void exit() {
        loop.requestExit();
    }

    @Override
    public Event exitAfter(Duration delay) {
        Event timer = newTimer((event, ready) -> exit()).named("exitAfter");
        timer.add(delay);
        return timer;
    }

    @Override
    public void breakLoop() {
        StackReserve.ensure();
        engine.request(Lifecycle.BREAK);
    }

    @Override
    public void close() {
        runner.close();
    }

    @Override
    public CompletableFuture<Boolean> closeWhenIdle(Duration grace) {
        if (grace.isNegative()) {
            throw new IllegalArgumentException("The grace must not be negative, but is " + grace);
        }
        return runner.idleClose.begin(Nanos.of(grace));
    }

    // ---- Questions.

    @Override
    public long now() {
        return engine.clock.toPublic(engine.now());
    }

    @Override
    public Optional<Duration> timeUntilNextDeadline() {
        lifecycle.checkOpen();
        if (lifecycle.isOwned() && !lifecycle.isLoopThread()) {
            throw new IllegalStateException(
                    "The loop is running on another thread: ask between runs, or from a callback");
        }
        StackReserve.ensure();
        return loop.timeUntilNextWork();
    }

    @Override
    public boolean isLoopThread() {
        return lifecycle.isLoopThread();
    }

    @Override
    public boolean isClosed() {
        return lifecycle.isClosed();
    }

    @Override
    public String name() {
        return engine.name;
    }

    @Override
    public String backendName() {
        return backend.name();
    }

    @Override
    public String backendReason() {
        return backend.reason();
    }

    @Override
    public Set<Feature> features() {
        return backend.features();
    }

    @Override
    public Statistics statistics() {
        return engine.monitor.snapshot(engine.levels.backlog(), engine.alarm.wakeUps());
    }

    @Override
    public String dump() {
        StackReserve.ensure();
        return new Dump(engine, sources).take();
    }

    @Override
    public String toString() {
        return "base " + Text.quote(engine.name) + " on " + backendName();
    }
}
