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

    private void begin(RunMode mode) {
        callbacks = 0;
        beginning = true;
        batch.abandon();
        backoff.beginRun();
        engine.dispatcher.clearInterrupts(mode == RunMode.STARTED);
        engine.limit.beginRun();
    }

    RunResult run(RunMode mode) {
        begin(mode);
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

    /**
     * The host's share of the turns: from the end of one wait to the beginning of the next. Returns why the run ends.
     */
    @Nullable
    RunResult makeHostedTurn(boolean first) {
        if (first) {
            engine.monitor.beginRun();
            begin(RunMode.HOSTED);
        }
        engine.limit.beginRun(); // A host may have several threads.
        backoff.beginTurn();
        lock.lockOnLoop();
        try {
            RunResult result = first ? null : afterWait(RunMode.HOSTED, engine.clock.read());
            return result != null ? result : beforeWait(RunMode.HOSTED);
        } catch (OutOfMemoryError full) {
            backoff.note(Backoff.BATCH, full);
            return null;
        } finally {
            lock.unlock();
        }
    }

    /** The waiter's share: waits until there is something for the host to do, and calls none of the user's code. */
    void awaitWork() {
        lock.lockOnLoop();
        try {

            do {
                Thread.interrupted();
            } while (!sleep.hasWorkAt(RunMode.HOSTED, sleep.await(RunMode.HOSTED)));
        } catch (OutOfMemoryError full) {
            backoff.note(Backoff.POLL, full);
        } finally {
            lock.unlock();
        }
    }

    /** Makes one turn. It and its two halves return why the run ends, if it does. */
    private @Nullable RunResult turn(RunMode mode) {
        RunResult stop = beforeWait(mode);
        return stop != null ? stop : afterWait(mode, sleep.await(mode));
    }

    private @Nullable RunResult beforeWait(RunMode mode) {
        RunResult stop = stopAtOnce(mode);
        if (stop != null) {
            return stop;
        }

        // 1. Take in what other threads submitted.
        if (beginning) {
            takeInAll(mode);
        }
        sleep.beginTurn();
        boolean closesIfIdle = lifecycle.isRequested(Lifecycle.CLOSE_WHEN_IDLE);
        if ((closesIfIdle || mode.endsWhenNothingIsPending())
                && !batch.isPaused()
                && !backoff.isPaused(Backoff.BATCH)
                && levels.nothingPending()) {
            return !closesIfIdle && lifecycle.isRequested(Lifecycle.EXIT) ? exit() : endIdle(closesIfIdle);
        }
        if (closesIfIdle && engine.clock.read() >= lifecycle.endOfGrace) {
            lifecycle.request(Lifecycle.CLOSE);
            return RunResult.CLOSED;
        }

        // 2. Wait, which puts the channels that are ready on the agenda.
        Hooks hooks = sources.hooksIfAny();
        if (hooks != null) {
            hooks.run(HookEvent.Phase.PREPARE);
            sleep.applyChanges();
        }
        return null;
    }

    /**
     * Ends a run that has nothing left. {@link IdleClose} needs the request read before that look, and the lock held
     * since.
     */
    private RunResult endIdle(boolean closes) {
        if (closes) {
            lifecycle.request(Lifecycle.CLOSE | Lifecycle.WAS_IDLE);
        }
        return closes ? RunResult.CLOSED : RunResult.NOTHING_PENDING;
    }

    private @Nullable RunResult afterWait(RunMode mode, long now) {
        sleep.beginQuiet(now);
        if (backoff.isPaused(Backoff.BATCH)) {
            return mode == RunMode.NON_BLOCKING ? RunResult.MORE_PENDING : null;
        }

        // 3. Put on the agenda what is due.
        listDue(sleep.timeoutsDueBy(now));
        Hooks hooks = sources.hooksIfAny();
        if (hooks != null) {
            hooks.triggerIdle();
            hooks.run(HookEvent.Phase.CHECK);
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
            } else if (mode != RunMode.HOSTED && !batch.isPaused()) {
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
            boolean closesIfIdle = lifecycle.isRequested(Lifecycle.CLOSE_WHEN_IDLE);
            return levels.nothingPending() ? endIdle(closesIfIdle) : RunResult.MORE_PENDING;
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
