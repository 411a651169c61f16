package io.tickloop.core;

import io.tickloop.RunResult;
import io.tickloop.core.dispatch.Batch;
import io.tickloop.core.dispatch.Dispatch;
import io.tickloop.core.dispatch.Intake;
import io.tickloop.core.event.Engine;
import io.tickloop.core.inbox.Lifecycle;
import io.tickloop.core.monitor.EventKind;
import io.tickloop.core.monitor.PendingCounts;
import io.tickloop.core.support.StackReserve;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The turn of the loop, and when a run ends. It belongs to the thread that {@link Runner} has put in charge. */
final class Loop {
    /** A sleep after a failure that no step has dealt with, so that it cannot repeat at full speed. */
    private static final long PAUSE_AFTER_FAILURE = TimeUnit.MILLISECONDS.toNanos(1);

    private final Engine engine;
    private final Lifecycle lifecycle;
    private final Dispatch dispatch;
    private final Intake intake;
    private final Batch batch;
    private final Sources sources;
    private final Sleep sleep;
    private final PendingCounts counts;
    private final int batchLimit;

    /** Told when the loop has granted {@link Lifecycle#DRAIN}. */
    private volatile @Nullable Runnable drainListener;

    /** The callbacks of the batches that this run has finished. */
    private long callbacks;

    /** Whether the loop is running the last tasks of an exit. */
    private boolean exiting;

    Loop(Engine engine, Dispatch dispatch, Sources sources, Sleep sleep, PendingCounts counts, int batchLimit) {
        this.engine = engine;
        this.lifecycle = engine.lifecycle;
        this.dispatch = dispatch;
        this.intake = dispatch.intake;
        this.batch = dispatch.batch;
        this.sources = sources;
        this.sleep = sleep;
        this.counts = counts;
        this.batchLimit = batchLimit;
    }

    RunResult run(RunMode mode) {
        callbacks = 0;
        batch.abandon();
        dispatch.dispatcher.clearInterrupts(mode == RunMode.STARTED);
        dispatch.backoff.endPause();
        intake.beginRun();
        intake.takeAllChanges(!mode.isSingleStep());
        while (true) {
            try {
                RunResult result = turn(mode);
                if (result != null) {
                    dispatch.tracker.flush();
                    sources.io.settle();
                    return result;
                }
            } catch (OutOfMemoryError error) {
                dispatch.backoff.note(error);
                LockSupport.parkNanos(this, PAUSE_AFTER_FAILURE);
            }
        }
    }

    /** Makes one turn, and returns why the run ends if it does. */
    private @Nullable RunResult turn(RunMode mode) {
        dispatch.backoff.beginTurn();
        RunResult stop = stopAtOnce(mode);
        if (stop != null) {
            return stop;
        }

        // 1. Take in what other threads submitted.
        intake.takeSome();
        sources.io.applyChanges();
        if (mode.endsWhenNothingIsPending() && dispatch.nothingPending() && !batch.isPaused()) {
            return lifecycle.isRequested(Lifecycle.EXIT) ? exit() : RunResult.NOTHING_PENDING;
        }

        // 2. Wait, which activates the channels that are ready.
        sources.hooks.runPrepare();
        sources.io.applyChanges();
        if (dispatch.levels.waiting() == 0) {
            dispatch.tracker.flush();
        }
        long now = sleep.await(mode);

        // 3. Activate what is due.
        intake.takeSome(); // Timers that were added during the wait, and did not end it, keep their order.
        dispatch.levels.expire(now, mayRunTimersStraight());
        sources.wallTimers.expire();
        sources.hooks.activateIdle();
        sources.hooks.runCheck();

        // 4. Run one batch, or go on with the one that has paused for this turn.
        batch.run(now, (int) (mode.isSingleStep() ? batchLimit - callbacks : batchLimit));
        dispatch.tracker.flush();
        return batch.isPaused() ? null : stopAfterBatch(mode);
    }

    /** An I/O timeout has to be decided before any callback runs, and so has whether an idle callback may. */
    private boolean mayRunTimersStraight() {
        return !batch.isPaused() && counts.of(EventKind.IO) == 0 && !sources.hooks.mayHaveIdle();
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
            return dispatch.nothingPending() ? RunResult.NOTHING_PENDING : RunResult.MORE_PENDING;
        }
        return null;
    }

    private boolean hasDoneItsStep(RunMode mode) {
        if (callbacks >= batchLimit || batch.spentItsBudget()) {
            return true;
        }
        return (callbacks > 0 || mode == RunMode.NON_BLOCKING)
                && !batch.hasLeftWork()
                && !dispatch.levels.areTimersBehind();
    }

    private void drain() {
        dispatch.runSubmittedTasks();
        lifecycle.withdraw(Lifecycle.DRAIN);
        Runnable listener = drainListener;
        if (listener != null) {
            listener.run();
        }
    }

    private RunResult exit() {
        // First, so that the tasks of an exit that this merges with are among those run.
        lifecycle.withdraw(Lifecycle.EXIT);
        exiting = true;
        try {
            dispatch.runSubmittedTasks();
        } catch (OutOfMemoryError error) {
            engine.request(Lifecycle.EXIT);
            throw error;
        } finally {
            exiting = false;
        }
        lifecycle.withdraw(Lifecycle.BREAK); // The run is ending anyway, and the next must not be the one that stops.
        return RunResult.EXITED;
    }

    /** How long another loop that drives this one may sleep. The caller is the loop's thread, or nobody is. */
    Optional<Duration> timeUntilNextWork() {
        return sleep.timeUntilNextWork();
    }

    // ---- Any thread.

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
