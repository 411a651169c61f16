package io.tickloop.core;

import io.tickloop.RunResult;
import io.tickloop.core.support.Settings;
import io.tickloop.core.support.StackReserve;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The turn of the loop, and when a run ends. It belongs to the thread that {@link Runner} has put in charge, which
 * holds the {@link LoopLock} throughout a turn, except in callbacks and in the wait.
 */
final class Loop {
    private final Engine engine;
    private final Lifecycle lifecycle;
    private final LoopLock lock;
    private final Levels levels;
    private final Sources sources;
    private final Backoff backoff;
    private final Batch batch;
    private final Sleep sleep;
    private final int batchLimit;

    /** Told when the loop has granted {@link Lifecycle#DRAIN}. */
    private volatile @Nullable Runnable drainListener;

    /** The callbacks of the batches that this run has finished. */
    private long callbacks;

    /** Whether the run has yet to take in all that was submitted before it. */
    private boolean beginning;

    /** Whether the loop is running the last tasks of an exit. */
    private boolean exiting;

    Loop(Engine engine, Sources sources, Settings settings) {
        this.engine = engine;
        this.sources = sources;
        lifecycle = engine.lifecycle;
        lock = engine.lock;
        levels = engine.levels;
        backoff = new Backoff(engine.clock, engine.errors);
        batch = new Batch(engine, settings);
        sleep = new Sleep(engine, sources, backoff, batch, settings.tolerance);
        batchLimit = settings.batchLimit;
    }

    RunResult run(RunMode mode) {
        callbacks = 0;
        beginning = true;
        batch.abandon();
        backoff.beginRun();
        engine.dispatcher.clearInterrupts(mode == RunMode.STARTED);
        engine.limit.beginRun();
        RunResult result = null;
        while (result == null) {
            backoff.beginTurn();
            lock.lockOnLoop();
            try {
                result = turn(mode);
                if (result != null) {
                    sources.settle();
                }
            } catch (OutOfMemoryError full) {
                backoff.note(Backoff.BATCH, full);
            } finally {
                lock.unlock();
            }
        }
        return result;
    }

    /** Makes one turn, and returns why the run ends if it does. */
    private @Nullable RunResult turn(RunMode mode) {
        RunResult stop = stopAtOnce(mode);
        if (stop != null) {
            return stop;
        }

        // 1. Take in what other threads submitted.
        if (beginning) {
            takeInAll(mode);
        }
        sleep.takeIn();
        sleep.applyChanges();
        if (mode.endsWhenNothingIsPending()
                && !batch.isPaused()
                && !backoff.isPaused(Backoff.BATCH)
                && levels.nothingPending()) {
            return lifecycle.isRequested(Lifecycle.EXIT) ? exit() : RunResult.NOTHING_PENDING;
        }

        // 2. Wait, which puts the channels that are ready on the agenda.
        Hooks hooks = sources.hooksIfAny();
        if (hooks != null) {
            hooks.runPrepare();
            sleep.applyChanges();
        }
        long now = sleep.await(mode);
        if (backoff.isPaused(Backoff.BATCH)) {
            return mode == RunMode.NON_BLOCKING ? RunResult.MORE_PENDING : null;
        }

        // 3. Put on the agenda what is due.
        listDue(sleep.timeoutsDueBy(now));
        hooks = sources.hooksIfAny();
        if (hooks != null) {
            hooks.triggerIdle();
            hooks.runCheck();
        }

        // 4. Run one batch, or go on with the one that has paused for this turn.
        batch.run(now, (int) (mode.isSingleStep() ? batchLimit - callbacks : batchLimit));
        return batch.isPaused() ? null : stopAfterBatch(mode);
    }

    /** What came before the run may be from this very thread, so no callback's task may pass it. */
    private void takeInAll(RunMode mode) {
        try {
            for (Level level : levels.inUse()) {
                level.listSubmittedInOrder();
            }
            beginning = false;
            levels.takeInAllChanges(!mode.isSingleStep());
        } catch (OutOfMemoryError full) {
            backoff.note(Backoff.INTAKE, full);
        }
    }

    private void listDue(long time) {
        WallTimers wallTimers = sources.wallTimersIfAny();
        if (wallTimers != null) {
            wallTimers.expire(time);
        }
        for (Level level : levels.inUse()) {
            level.timers.listDue(time, engine.sequence);
        }
    }

    private @Nullable RunResult stopAtOnce(RunMode mode) {
        if (lifecycle.isRequested(Lifecycle.CLOSE)) {
            return RunResult.CLOSED;
        }
        if (lifecycle.isRequested(Lifecycle.BREAK)) {
            lifecycle.withdraw(Lifecycle.BREAK | Lifecycle.EXIT);
            return RunResult.BROKEN;
        }
        if (Thread.currentThread().isInterrupted()) {
            if (mode == RunMode.STARTED) {
                Thread.interrupted();
            } else if (!batch.isPaused()) {
                return RunResult.INTERRUPTED;
            }
        }
        return null;
    }

    private @Nullable RunResult stopAfterBatch(RunMode mode) {
        callbacks += batch.callbacks();
        if (lifecycle.isRequested(Lifecycle.BREAK | Lifecycle.CLOSE)) {
            return stopAtOnce(mode);
        }
        if (lifecycle.isRequested(Lifecycle.DRAIN)) {
            drain();
        }
        if (lifecycle.isRequested(Lifecycle.EXIT)) {
            return exit();
        }
        if (mode.isSingleStep() && hasDoneItsStep(mode)) {
            return levels.nothingPending() ? RunResult.NOTHING_PENDING : RunResult.MORE_PENDING;
        }
        return null;
    }

    private boolean hasDoneItsStep(RunMode mode) {
        if (callbacks >= batchLimit || batch.spentItsBudget()) {
            return true;
        }
        return (callbacks > 0 || mode == RunMode.NON_BLOCKING) && !batch.hasLeftWork();
    }

    private void runSubmittedTasks() {
        levels.takeInAllChanges(false);
        engine.dispatcher.runSubmittedTasks();
    }

    private void drain() {
        runSubmittedTasks();
        lifecycle.withdraw(Lifecycle.DRAIN);
        Runnable listener = drainListener;
        if (listener != null) {
            lock.unlock();
            try {
                listener.run();
            } finally {
                lock.lockOnLoop();
            }
        }
    }

    private RunResult exit() {
        // First, so that the tasks of an exit that this merges with are among those run.
        lifecycle.withdraw(Lifecycle.EXIT);
        exiting = true;
        try {
            runSubmittedTasks();
        } catch (OutOfMemoryError full) {
            lifecycle.request(Lifecycle.EXIT);
            throw full;
        } finally {
            exiting = false;
        }
        lifecycle.withdraw(Lifecycle.BREAK); // The run is ending anyway, and the next must not be the one that stops.
        return RunResult.EXITED;
    }

    // ---- Any thread.

    /** How long another loop that drives this one may sleep. The caller is the loop's thread, or nobody is. */
    Optional<Duration> timeUntilNextWork() {
        lock.lock();
        try {
            return sleep.timeUntilNextWork();
        } finally {
            lock.unlock();
        }
    }

    void requestExit() {
        StackReserve.ensure();
        if (!(lifecycle.isLoopThread() && exiting)) {
            engine.request(Lifecycle.EXIT);
        }
    }

    /** Has the loop run the tasks that it has accepted so far, and then the listener. */
    void requestDrain(Runnable listener) {
        StackReserve.ensure();
        drainListener = listener;
        engine.request(Lifecycle.DRAIN);
    }
}
