package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.RunResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Puts a thread in charge of the loop, to run it or to close it. */
final class Runner {
    private final Loop loop;
    private final Lifecycle lifecycle;

    /** Weak, so that a view which nobody holds and which has no task does not pile up here. */
    private final Set<LoopExecutor> executors = Collections.newSetFromMap(new WeakHashMap<>());

    private volatile @Nullable Thread ownThread;

    Runner(Loop loop) {
        this.loop = loop;
        this.lifecycle = loop.lifecycle;
    }

    RunResult run(Loop.Mode mode) {
        lifecycle.acquireToRun();
        return runAcquired(mode);
    }

    void start() {
        var thread = new Thread(() -> runAcquired(Loop.Mode.STARTED), loop.name);
        thread.setDaemon(false);
        lifecycle.acquireToRun();
        ownThread = thread;
        try {
            thread.start();
        } catch (OutOfMemoryError noThread) {
            lifecycle.fail(noThread);
            lifecycle.enter();
            tearDown();
            throw noThread;
        }
    }

    private RunResult runAcquired(Loop.Mode mode) {
        lifecycle.enter();
        RunResult result;
        try {
            loop.monitor.beginRun();
            result = loop.run(mode);
            loop.io.settle();
            loop.monitor.endRun();
        } catch (Throwable thrown) {
            // Users' callbacks are caught nearer to them. This is the backend, the timer queue, the clock or the JVM.
            Throwable failure =
                    thrown instanceof UncheckedIOException wrapper ? requireNonNull(wrapper.getCause()) : thrown;
            lifecycle.fail(failure);
            loop.errors.loopFailed(failure);
            result = RunResult.FAILED;
        }
        loop.inbox.acceptAnyNumber();
        if (mode == Loop.Mode.STARTED) {
            lifecycle.request(Lifecycle.CLOSE);
        }
        if (!lifecycle.release()) {
            tearDown();
            return result == RunResult.FAILED ? result : RunResult.CLOSED;
        }
        return result;
    }

    /** Closes the base if no loop runs, and otherwise asks the loop to. */
    void beginClose() {
        if (lifecycle.acquireToClose()) {
            lifecycle.enter();
            tearDown();
        } else {
            loop.alarm.wake();
        }
    }

    /** Waits for the close, whatever interrupts come, unless the caller is a loop itself. */
    void awaitClose() {
        if (Lifecycle.isInCallback()) {
            return;
        }
        lifecycle.closed.join();
        Thread thread = ownThread;
        boolean interrupted = false;
        while (thread != null && thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    void register(LoopExecutor executor) {
        synchronized (executors) {
            executors.add(executor);
        }
        if (lifecycle.isClosed()) {
            executor.baseClosed();
        }
    }

    private void tearDown() {
        try {
            try {
                finishTasks();
            } finally {
                dropEvents();
            }
        } finally {
            lifecycle.leave();
            loop.drained.complete(null);
            lifecycle.closed.complete(null);
        }
    }

    private void finishTasks() {
        loop.intake.takeLastTasks();
        loop.lobby.admitAll();
        loop.dispatcher.runAll(loop.active.removeTasks());
        List<LoopExecutor> views;
        synchronized (executors) {
            views = List.copyOf(executors);
        }
        views.forEach(LoopExecutor::baseClosed);
    }

    /** The events' words stay as they are: on a closed base, none counts as pending. */
    private void dropEvents() {
        Signals.of(loop).forEach(Signals::follow);
        loop.timers.close();
        loop.wallTimers.clear();
        loop.hooks.clear();
        loop.active.clear();
        loop.census.clear();
        try {
            loop.io.close();
        } catch (IOException | RuntimeException e) {
            loop.errors.loopFailed(e);
        }
    }
}
