package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.RunResult;
import io.tickloop.core.engine.Lifecycle;
import io.tickloop.core.engine.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Puts a thread in charge of the loop, to run it or to close it. */
final class Runner {
    private final Loop loop;
    private final Lifecycle lifecycle;

    private volatile @Nullable Thread ownThread;

    Runner(Loop loop) {
        this.loop = loop;
        this.lifecycle = loop.engine.lifecycle;
    }

    RunResult run(Loop.Mode mode) {
        lifecycle.acquireToRun();
        return runAcquired(mode);
    }

    void start() {
        var thread = new Thread(() -> runAcquired(Loop.Mode.STARTED), loop.engine.name);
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
            loop.engine.monitor.beginRun();
            result = loop.run(mode);
            loop.io.settle();
            loop.engine.monitor.endRun();
        } catch (Throwable thrown) {
            // Users' callbacks are caught nearer to them. This is the backend, the timer queue, the clock or the JVM.
            Throwable failure =
                    thrown instanceof UncheckedIOException wrapper ? requireNonNull(wrapper.getCause()) : thrown;
            lifecycle.fail(failure);
            loop.engine.errors.loopFailed(failure);
            result = RunResult.FAILED;
        }
        loop.engine.inbox.acceptAnyNumber();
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
            loop.engine.alarm.wake();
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
        loop.engine.loopSide().intake().takeLastTasks();
        loop.engine.loopSide().lobby().admitAll();
        loop.engine
                .loopSide()
                .dispatcher()
                .runAll(loop.engine.loopSide().active().removeTasks());
        lifecycle.runCloseHooks();
    }

    /** The events' words stay as they are: on a closed base, none counts as pending. */
    private void dropEvents() {
        for (Source source : loop.sources) {
            try {
                source.close();
            } catch (IOException | RuntimeException e) {
                loop.engine.errors.loopFailed(e);
            }
        }
        loop.engine.loopSide().counts().clear();
    }
}
