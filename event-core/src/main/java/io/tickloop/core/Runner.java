package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.RunResult;
import io.tickloop.core.support.Classes;
import io.tickloop.core.support.Pauses;
import io.tickloop.core.support.Settings;
import io.tickloop.core.support.StackReserve;
import io.tickloop.core.support.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Puts a thread in charge of the loop, to run it or to close it. Any thread may call it. */
final class Runner implements Runnable {
    private static final long PAUSE_FOR_MEMORY = TimeUnit.MILLISECONDS.toNanos(250);

    // What a thread needs to get from any failure to the close, without which others would wait for ever.
    static {
        Classes.initialise(RunMode.class, RunResult.class, UncheckedIOException.class, Pauses.class, LockSupport.class);
    }

    /** The steps of a close. Each can be repeated if it runs out of memory. */
    private enum Step {
        TASKS,
        STOCK,
        FUTURES,
        TIMERS,
        HOOKS,
        EXECUTORS,
        WATCHERS
    }

    private final Engine engine;
    private final Lifecycle lifecycle;
    private final Loop loop;
    private final Sources sources;
    private final CloseHooks closeHooks;
    private final Futures futures;
    private final @Nullable ThreadFactory threadFactory;
    final IdleClose idleClose;

    private volatile @Nullable Thread ownThread;

    /** How often the loop's own close has run out of memory, and the last error. */
    private volatile int failedCloses;

    private volatile @Nullable OutOfMemoryError closeFailure;

    /** How many steps of the close have been done. It belongs to whoever owns the loop. */
    private int stepsDone;

    Runner(Engine engine, Loop loop, Sources sources, CloseHooks closeHooks, Futures futures, Settings settings) {
        this.engine = engine;
        this.lifecycle = engine.lifecycle;
        this.loop = loop;
        this.sources = sources;
        this.closeHooks = closeHooks;
        this.futures = futures;
        this.threadFactory = settings.threadFactory;
        this.idleClose = new IdleClose(engine);
    }

    RunResult run(RunMode mode) {
        StackReserve.ensure();
        lifecycle.acquireToRun(null);
        return runAcquired(mode);
    }

    /** Starts the base's own thread, which runs the loop or, if there is a host, only waits for it. */
    void start(@Nullable Executor host) {
        StackReserve.ensure();
        lifecycle.checkOpen();
        start(newThread(), host);
    }

    /** Makes the thread now, so that it inherits from the caller, and returns what starts it. */
    Runnable prepareStart() {
        Thread thread = newThread();
        return new Runnable() {
            @Override
            public void run() {
                start(thread, null);
            }
        };
    }

    private void start(Thread thread, @Nullable Executor host) {
        lifecycle.acquireToRun(host == null ? null : new Host(host, this, engine, loop));
        ownThread = thread;
        try {
            thread.start();
        } catch (RuntimeException | Error noThread) {
            ownThread = null;
            lifecycle.host = null;
            lifecycle.enter();
            releaseOrClose();
            throw noThread;
        }
        engine.limit.hold(); // The thread, and even more a host, may be slow to begin the run.
    }

    private Thread newThread() {
        if (threadFactory == null) {
            // A shared loop may be started from a request's thread, whose thread-locals it would keep for good.
            var thread = new Thread(null, this, engine.name, 0, false);
            thread.setDaemon(false);
            // Later JDKs withhold this together with the thread-locals.
            thread.setContextClassLoader(Thread.currentThread().getContextClassLoader());
            return thread;
        }
        Thread thread = threadFactory.newThread(this);
        if (thread == null) {
            throw new IllegalStateException("The thread factory has refused a thread for " + Text.quote(engine.name));
        }
        return thread;
    }

    /** The body of the thread of {@link #start}. */
    @Override
    public void run() {
        Host host = lifecycle.host;
        if (host == null) {
            runAcquired(RunMode.STARTED);
        } else {
            host.serve();
        }
    }

    /** Closes the base at the end of a hosted run, on whichever thread has the loop. */
    void endHostedRun() {
        lifecycle.request(Lifecycle.CLOSE);
        try {
            engine.monitor.endRun();
        } catch (RuntimeException | Error failureOfClock) {
            fail(failureOfClock);
        }
        releaseOrClose();
    }

    private RunResult runAcquired(RunMode mode) {
        lifecycle.enter();
        RunResult result = runLoop(mode);
        if (mode == RunMode.STARTED) {
            lifecycle.request(Lifecycle.CLOSE);
        }
        return releaseOrClose() || result == RunResult.FAILED ? result : RunResult.CLOSED;
    }

    private RunResult runLoop(RunMode mode) {
        try {
            engine.monitor.beginRun();
            try {
                return loop.run(mode);
            } finally {
                engine.monitor.endRun();
            }
        } catch (Throwable thrown) {
            fail(thrown);
            return RunResult.FAILED;
        }
    }

    /** Users' callbacks are caught nearer to them. This is for the backend, the timer queue, the clock and the host. */
    void fail(Throwable thrown) {
        Throwable failure = thrown instanceof UncheckedIOException wrapper && wrapper.getCause() != null
                ? wrapper.getCause()
                : thrown;
        lifecycle.fail(failure);
        engine.errors.loopFailed(failure);
    }

    /**
     * Gives the loop up and returns true, or else carries out the close that was asked for. Nobody else may be there to
     * repeat that, so it waits for memory if it has to.
     */
    private boolean releaseOrClose() {
        if (lifecycle.release()) {
            return true;
        }
        for (int failures = 1; ; failures++) {
            try {
                tearDown();
                lifecycle.endClose();
                return false;
            } catch (OutOfMemoryError full) {
                closeFailure = full;
                failedCloses = failures;
                lifecycle.announce();
                if (failures == 1) {
                    engine.errors.loopWillRetry(full);
                }
                Pauses.sleep(PAUSE_FOR_MEMORY);
            }
        }
    }

    /** On a host's thread it does not wait for the base's own, which may be blocked in handing the host a task. */
    void close() {
        StackReserve.ensure();
        if (closeIfOnHost(false)) {
            return;
        }
        beginClose();
        if (lifecycle.isInCallback() || !closeIfOnHost(true)) {
            awaitClose();
        }
    }

    /** Returns whether the caller is a host's thread outside a turn, and the close is over. */
    private boolean closeIfOnHost(boolean patient) {
        Host host = lifecycle.host;
        if (host == null || lifecycle.isLoopThread() || !host.isCaller(patient)) {
            return false;
        }
        host.closeHere();
        return lifecycle.hasClosed();
    }

    /**
     * Closes the base if no loop runs, and otherwise asks the loop to. If it runs out of memory, it can be repeated.
     */
    void beginClose() {
        StackReserve.ensure();
        if (!lifecycle.acquireToClose()) {
            engine.alarm.wake();
            return;
        }
        try {
            lifecycle.enter();
            tearDown();
        } finally {
            lifecycle.endClose();
        }
    }

    /**
     * Waits for the close, whatever interrupts come, unless the caller is a loop itself. It throws if the loop runs out
     * of memory meanwhile, since the caller may be the one who holds that.
     */
    void awaitClose() {
        int giveUpAt = failedCloses + 2; // The next failure may be of an attempt from before this call.
        while (!lifecycle.hasClosed()) {
            if (!lifecycle.await(() -> !lifecycle.isOwned() || failedCloses >= giveUpAt)) {
                return;
            }
            if (failedCloses >= giveUpAt && !lifecycle.hasClosed()) {
                throw requireNonNull(closeFailure);
            }
            beginClose(); // Another caller's attempt may have run out of memory.
        }
        Thread thread = ownThread;
        if (thread == null || !lifecycle.await(() -> !lifecycle.isOwned())) {
            return;
        }
        boolean interrupted = false;
        while (thread.isAlive()) {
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
        for (Step[] steps = Step.values(); stepsDone < steps.length; stepsDone++) {
            try {
                take(steps[stepsDone]);
            } catch (OutOfMemoryError full) {
                throw full;
            } catch (Throwable failure) {
                engine.errors.loopFailed(failure);
            }
        }
        lifecycle.markClosed();
        idleClose.complete(); // Still as the loop's thread: what follows is a callback, and must not wait for a loop.
    }

    private void take(Step step) throws IOException {
        if (step == Step.FUTURES) {
            futures.endAll();
        } else if (step == Step.EXECUTORS) {
            futures.shutDownExecutors();
        } else {
            engine.lock.lockOnLoop();
            try {
                takeUnderLock(step);
            } finally {
                engine.lock.unlock();
            }
        }
    }

    private void takeUnderLock(Step step) throws IOException {
        if (step == Step.TASKS) {
            engine.dispatcher.runSubmittedTasks();
        } else if (step == Step.STOCK) {
            idleClose.takeStock();
        } else if (step == Step.TIMERS) {
            engine.levels.close();
            engine.limit.close();
        } else if (step == Step.HOOKS) {
            for (Runnable hook = closeHooks.poll(); hook != null; hook = closeHooks.poll()) {
                engine.dispatcher.runTask(hook);
            }
        } else {
            sources.close();
        }
    }
}
