package io.tickloop.core;

import io.tickloop.core.monitor.Monitor;
import io.tickloop.core.support.Classes;
import io.tickloop.core.support.Errors;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Pauses;
import io.tickloop.core.support.Reasons;
import io.tickloop.core.support.StackReserve;
import org.jspecify.annotations.Nullable;

/**
 * Runs one callback or task at a time: claims it under the loop's lock, lets go of that for the user's code, and
 * catches what that throws. It belongs to the loop's thread, which holds the lock at each call.
 */
final class Dispatcher {
    private static final long NO_TIME = Long.MIN_VALUE;

    // What every turn depends on.
    static {
        Classes.initialise(
                Activation.class, Command.class, WatcherEvent.class, Reasons.class, Word.class, StackReserve.class);
    }

    final RunningTask runningTask = new RunningTask();

    private final LoopClock clock;
    private final Lifecycle lifecycle;
    private final LoopLock lock;
    private final Errors errors;
    private final Monitor monitor;
    private final Levels levels;

    /** The time of the turn whose batch is running. */
    private long turnTime = NO_TIME;

    private boolean clearsInterrupts;

    Dispatcher(Engine engine) {
        clock = engine.clock;
        lifecycle = engine.lifecycle;
        lock = engine.lock;
        errors = engine.errors;
        monitor = engine.monitor;
        levels = engine.levels;
    }

    /** The time at which the turn's batch began, or a fresh reading outside it. It needs no lock. */
    long cachedTime() {
        return turnTime == NO_TIME ? clock.read() : turnTime;
    }

    /** Sets whether an interrupt ends with the callback that it hits. */
    void clearInterrupts(boolean clear) {
        clearsInterrupts = clear;
    }

    void beginBatch(long now) {
        monitor.beginBatch();
        turnTime = now;
    }

    void endBatch() {
        turnTime = NO_TIME;
    }

    boolean mustStop() {
        return lifecycle.isRequested(Lifecycle.BREAK | Lifecycle.CLOSE);
    }

    // ---- Each of these returns whether it has run anything. If it runs out of memory, nothing is lost.

    /** For a timer that has just left its queue. */
    boolean runDue(Timed timer) {
        int reasons;
        try {
            reasons = claim(timer);
        } catch (RuntimeException | Error failure) {
            levels.retryLater(timer);
            throw failure;
        }
        return run(timer, reasons);
    }

    /** For the first entry of a source. */
    @SuppressWarnings("ReferenceEquality")
    boolean runFirst(Object entry, Fifo source) {
        if (entry instanceof CoreEvent event) {
            // The claim gives up its places.
            return run(event, source == event.options.keptIn.own ? claimActivated(event, null) : claim(event));
        }
        if (entry instanceof Activation activation) {
            int reasons = claimActivated(activation.event, activation);
            activation.end();
            source.removeFirst();
            return run(activation.event, reasons);
        }
        source.removeFirst();
        return runTask(entry);
    }

    /** Runs a hook now, ahead of everything that waits. */
    void runHook(HookEvent hook) {
        monitor.beginBatch();
        if (!mustStop() && Word.isAdded(hook.markReady())) {
            run(hook, claim(hook));
        }
    }

    /** For a {@link Runnable} or an executor's task, whose claim needs no memory. */
    boolean runTask(Object task) {
        if (task instanceof Command command) {
            if (!command.claim()) {
                return false;
            }
            invoke(command, 0);
            runningTask.end(command.executor);
            return true;
        }
        if (task instanceof Timed future) {
            return run(future, future.claim(turnTime));
        }
        return task instanceof Runnable && invoke(task, 0);
    }

    private int claim(Timed timer) {
        return timer.claim(monitor.measuresLateness() ? clock.read() : turnTime);
    }

    private int claimActivated(CoreEvent event, @Nullable Activation activation) {
        return levels.index.claimActivated(event, activation, monitor.measuresLateness() ? clock.read() : turnTime);
    }

    private boolean run(Timed timer, int reasons) {
        if (reasons == Timed.NO_RUN) {
            return false;
        }
        invoke(timer, reasons);
        timer.finish();
        return true;
    }

    private boolean invoke(Object work, int reasons) {
        lock.unlock();
        try {
            monitor.beginCallback(work);
            try {
                if (work instanceof Timed timer) {
                    timer.perform(reasons);
                } else {
                    ((Runnable) work).run();
                }
            } catch (Throwable error) {
                errors.callbackFailed(work, error);
            }
            monitor.endCallback();
            if (clearsInterrupts) {
                Thread.interrupted();
            }
            return true;
        } finally {
            lock.lockOnLoop();
        }
    }

    // ---- Ending a run.

    /** Runs the tasks that have been submitted so far, and nothing else. Activations keep their places. */
    @SuppressWarnings("ReferenceEquality")
    void runSubmittedTasks() {
        Level level = levels.standard;
        Segments tasks = level.agenda.tasks;
        long submittedEnd = level.submitted.tail();
        long ownEnd = level.own.tail();
        level.listSubmittedInOrder();
        monitor.beginBatch();
        long submittedDone = 0;
        long ownDone = 0;
        long limit = tasks.limit();
        for (long segment = tasks.first(); segment < limit; segment = Math.max(segment + 1, tasks.first())) {
            if (level.sourceOf(tasks, segment) == level.own) {
                ownDone = runTasks(level.own, ownDone, Math.min(tasks.end(segment), ownEnd));
            } else {
                submittedDone = runTasks(level.submitted, submittedDone, Math.min(tasks.end(segment), submittedEnd));
            }
        }
    }

    /** Returns the position that it has got to. */
    @SuppressWarnings("ReferenceEquality")
    private long runTasks(Fifo source, long from, long end) {
        long position = Math.max(from, source.head());
        while (position < Math.min(end, source.tail())) {
            Object entry = source.get(position);
            if (entry == null) {
                lock.unlock();
                Pauses.briefly();
                lock.lockOnLoop();
            } else {
                if (!(entry instanceof CoreEvent || entry instanceof Activation || entry == Fifo.ERASED)) {
                    source.erase(position);
                    runTask(entry);
                }
                position++;
            }
            position = Math.max(position, source.head());
        }
        return position;
    }
}
