package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.RunResult;
import io.tickloop.core.dispatch.Dispatch;
import io.tickloop.core.event.Engine;
import io.tickloop.core.inbox.Lifecycle;
import io.tickloop.core.monitor.Monitor;
import io.tickloop.core.support.Latch;
import io.tickloop.core.support.StackReserve;
import io.tickloop.core.support.Text;
import java.io.UncheckedIOException;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts a thread in charge of the loop, to run it or to close it. Any thread may call it. */
final class Runner {
    private final Engine engine;
    private final Lifecycle lifecycle;
    private final Monitor monitor;
    private final Dispatch dispatch;
    private final Loop loop;
    private final Sources sources;
    private final CloseHooks closeHooks;
    private final Futures futures;
    private final @Nullable ThreadFactory threadFactory;

    /** Made beforehand, since closing has to work with a full heap. */
    private final Supplier<@Nullable Thread> loopThread;

    private volatile @Nullable Thread ownThread;

    Runner(
            Engine engine,
            Monitor monitor,
            Dispatch dispatch,
            Loop loop,
            Sources sources,
            CloseHooks closeHooks,
            Futures futures,
            @Nullable ThreadFactory threadFactory) {
        this.engine = engine;
        this.lifecycle = engine.lifecycle;
        this.monitor = monitor;
        this.dispatch = dispatch;
        this.loop = loop;
        this.sources = sources;
        this.closeHooks = closeHooks;
        this.futures = futures;
        this.threadFactory = threadFactory;
        this.loopThread = engine::loopThread;
    }

    RunResult run(RunMode mode) {
        StackReserve.ensure();
        lifecycle.acquireToRun();
        return runAcquired(mode);
    }

    void start() {
        StackReserve.ensure();
        lifecycle.checkOpen();
        Thread thread = newThread(() -> runAcquired(RunMode.STARTED));
        lifecycle.acquireToRun();
        ownThread = thread;
        try {
            thread.start();
        } catch (RuntimeException | Error noThread) {
            ownThread = null;
            lifecycle.enter();
            releaseOrTearDown();
            throw noThread;
        }
    }

    private Thread newThread(Runnable run) {
        if (threadFactory == null) {
            // A shared loop may be started from a request's thread, whose thread-locals it would keep for good.
            var thread = new Thread(null, run, engine.name, 0, false);
            thread.setDaemon(false);
            return thread;
        }
        Thread thread = threadFactory.newThread(run);
        if (thread == null) {
            throw new IllegalStateException("The thread factory has refused a thread for " + Text.quote(engine.name));
        }
        return thread;
    }

    private RunResult runAcquired(RunMode mode) {
        lifecycle.enter();
        RunResult result = runLoop(mode);
        if (mode == RunMode.STARTED) {
            lifecycle.acquireToClose();
        }
        return releaseOrTearDown() || result == RunResult.FAILED ? result : RunResult.CLOSED;
    }

    private RunResult runLoop(RunMode mode) {
        try {
            monitor.beginRun();
            try {
                return loop.run(mode);
            } finally {
                monitor.endRun();
            }
        } catch (Throwable thrown) {
            // Users' callbacks are caught nearer to them. This is the backend, the timer queue or the clock.
            Throwable failure =
                    thrown instanceof UncheckedIOException wrapper ? requireNonNull(wrapper.getCause()) : thrown;
            lifecycle.fail(failure);
            engine.errors.loopFailed(failure);
            return RunResult.FAILED;
        }
    }

    /** Gives the loop up and returns true, or else carries out the close that was asked for. */
    private boolean releaseOrTearDown() {
        if (lifecycle.release()) {
            return true;
        }
        tearDown();
        return false;
    }

    /** Closes the base if no loop runs, and otherwise asks the loop to. */
    void beginClose() {
        StackReserve.ensure();
        if (lifecycle.acquireToClose()) {
            lifecycle.enter();
            tearDown();
        } else {
            engine.request(Lifecycle.CLOSE);
        }
    }

    /** Waits for the close, whatever interrupts come, unless the caller is a loop itself. */
    void awaitClose() {
        if (!await(lifecycle.closed)) {
            return;
        }
        Thread thread = ownThread;
        boolean interrupted = false;
        while (thread != null && thread.isAlive() && !thread.equals(Thread.currentThread())) {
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

    /** Waits for the loop to open a latch, unless the caller is a loop itself, and returns whether it has. */
    boolean await(Latch latch) {
        if (lifecycle.isInCallback()) {
            return false;
        }
        latch.awaitUnlessExiting(loopThread);
        return latch.isOpen();
    }

    /** The events' words stay as they are: on a closed base, none counts as pending. */
    private void tearDown() {
        try {

            dispatch.runLastTasks();
            futures.failAll();
            dispatch.dropSubmissions();
            for (Runnable hook = closeHooks.poll(); hook != null; hook = closeHooks.poll()) {
                dispatch.dispatcher.runTask(hook);
            }
        } finally {
            sources.close();
            dispatch.forgetPending();
            lifecycle.leave();
            lifecycle.closed.open();
        }
    }
}
