package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.Callback;
import io.tickloop.CommonTimeout;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.Feature;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.RunResult;
import io.tickloop.Statistics;
import io.tickloop.Watcher;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.nio.channels.SelectableChannel;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The users' side of a base. It checks each call and hands it to the part of the {@link Loop} that does the work. */
final class LoopBase implements EventBase {
    final Loop loop;
    final Runner runner;
    private final Lifecycle lifecycle;

    LoopBase(String name, Settings settings, OpenBackend backend, TimerQueue<TimerNode> queue) {
        loop = new Loop(this, name, settings, backend, queue);
        runner = new Runner(loop);
        lifecycle = loop.lifecycle;
    }

    // ---- Events.

    @Override
    public Event newTimer(Callback<? super Event> callback) {
        return new TimerEvent(loop, checked(callback));
    }

    @Override
    public IoEvent newIo(SelectableChannel channel, Interest interest, Callback<? super IoEvent> callback) {
        return new ChannelEvent(loop, IoTarget.of(requireNonNull(channel, "channel")), interest, checked(callback));
    }

    @Override
    public IoEvent newIo(int descriptor, Interest interest, Callback<? super IoEvent> callback) {
        loop.backend.require(Feature.RAW_DESCRIPTORS, "A raw descriptor");
        return new ChannelEvent(loop, IoTarget.of(descriptor), interest, checked(callback));
    }

    @Override
    public Watcher newSignal(String name, Callback<? super Watcher> callback) {
        return new SignalEvent(loop, new ProcessSignal(name), checked(callback));
    }

    @Override
    public Watcher newWallTimer(Instant time, Callback<? super Watcher> callback) {
        return new WallEvent(loop, new WallSchedule.Once(requireNonNull(time, "time")), checked(callback));
    }

    @Override
    public Watcher newWallTimer(Duration interval, Duration offset, Callback<? super Watcher> callback) {
        return new WallEvent(loop, new WallSchedule.Aligned(interval, offset), checked(callback));
    }

    @Override
    public Watcher newPrepare(Callback<? super Watcher> callback) {
        return new HookEvent(loop, HookEvent.Phase.PREPARE, checked(callback));
    }

    @Override
    public Watcher newCheck(Callback<? super Watcher> callback) {
        return new HookEvent(loop, HookEvent.Phase.CHECK, checked(callback));
    }

    @Override
    public Watcher newIdle(Callback<? super Watcher> callback) {
        return new HookEvent(loop, HookEvent.Phase.IDLE, checked(callback));
    }

    private <C> C checked(C callback) {
        lifecycle.checkOpen();
        return requireNonNull(callback, "callback");
    }

    @Override
    public CommonTimeout commonTimeout(Duration duration) {
        lifecycle.checkOpen();
        return SharedDuration.of(loop, duration);
    }

    // ---- Tasks.

    @Override
    public Event schedule(Duration delay, Runnable task) {
        return schedule(Nanos.of(delay), TimeUnit.NANOSECONDS, task);
    }

    @Override
    public Event schedule(long delay, TimeUnit unit, Runnable task) {
        var timer = new TaskEvent(loop, requireNonNull(task, "task"));
        long deadline = loop.deadlineAfter(unit.toNanos(delay));
        checkTaskAccepted();
        if (lifecycle.isLoopThread()) {
            timer.applyAdd(deadline, Details.NONE, null);
        } else {
            timer.armNew(deadline);
            timer.stamp(loop.stamps.nextBeforeOffer());
            loop.inbox.submit(timer, 0);
        }
        return timer;
    }

    @Override
    public void execute(Runnable task) {
        requireNonNull(task, "task");
        checkTaskAccepted();
        if (lifecycle.isLoopThread()) {
            if (loop.lobby.holdsInherited()) {
                loop.lobby.addOwn(task);
            } else {
                loop.active.addTask(task);
            }
            return;
        }
        var submitted = new SubmittedTask(task);
        loop.inbox.submit(submitted);
        if (lifecycle.isClosed() && submitted.take() != null) {
            throw lifecycle.rejection();
        }
    }

    void checkTaskAccepted() {
        if (lifecycle.isClosed()) {
            throw lifecycle.rejection();
        }
        if (!lifecycle.isLoopThread()) {
            loop.inbox.checkRoom();
        }
    }

    @Override
    public ScheduledExecutorService asScheduledExecutor() {
        lifecycle.checkOpen();
        return LoopExecutor.viewOf(this);
    }

    // ---- Running and stopping.

    @Override
    public RunResult run() {
        return runner.run(Loop.Mode.UNTIL_NOTHING_PENDING);
    }

    @Override
    public RunResult runUntilStopped() {
        return runner.run(Loop.Mode.UNTIL_STOPPED);
    }

    @Override
    public RunResult runOnce() {
        return runner.run(Loop.Mode.ONCE);
    }

    @Override
    public RunResult runNonBlocking() {
        return runner.run(Loop.Mode.NON_BLOCKING);
    }

    @Override
    public EventBase start() {
        runner.start();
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
        loop.request(Lifecycle.BREAK);
    }

    @Override
    public void close() {
        runner.beginClose();
        runner.awaitClose();
    }

    // ---- Questions.

    @Override
    public long now() {
        return loop.clock.toPublic(loop.now());
    }

    @Override
    public Optional<Duration> timeUntilNextDeadline() {
        lifecycle.checkOpen();
        if (lifecycle.isLoopThread()) {
            return timeUntilNextWork();
        }
        return lifecycle
                .ifUnowned(() -> {
                    loop.intake.takeAll();
                    return timeUntilNextWork();
                })
                .orElseThrow(() -> new IllegalStateException(
                        "The loop is running on another thread: ask between runs, or from a callback"));
    }

    private Optional<Duration> timeUntilNextWork() {
        long now = loop.clock.read();
        long next = loop.intake.isEmpty() ? loop.nextWork(now) : now;
        return next == TimerQueue.NEVER ? Optional.empty() : Optional.of(Duration.ofNanos(Math.max(0, next - now)));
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
    public String backendName() {
        return loop.backend.name();
    }

    @Override
    public String backendReason() {
        return loop.backend.reason();
    }

    @Override
    public Set<Feature> features() {
        return loop.backend.features();
    }

    @Override
    public Statistics statistics() {
        loop.monitor.measureLatenessExactly();
        return Snapshot.of(loop);
    }

    @Override
    public String dump() {
        return Dump.of(loop);
    }

    @Override
    public String toString() {
        return "base " + Text.quote(loop.name) + " on " + backendName();
    }
}
