package io.tickloop.core.engine;

import io.tickloop.Ready;
import io.tickloop.core.monitor.Monitor;
import io.tickloop.core.support.Errors;
import io.tickloop.core.support.LoopClock;
import java.util.List;

/** Runs callbacks and tasks, and catches what they throw. It belongs to the loop's thread. */
public final class Dispatcher {
    static final long NO_BUDGET = Long.MAX_VALUE;
    private static final long NO_BATCH = Long.MIN_VALUE;

    private final LoopClock clock;
    private final Lifecycle lifecycle;
    private final ActiveQueues active;
    private final EventIndex index;
    private final Timers timers;
    private final Errors errors;
    private final Monitor monitor;

    private final long budget;

    private long batchTime = NO_BATCH;
    private boolean spentItsBudget;
    private boolean clearsInterrupts;

    public Dispatcher(Engine engine, ActiveQueues active, EventIndex index, Timers timers, Settings settings) {
        this.clock = engine.clock;
        this.lifecycle = engine.lifecycle;
        this.active = active;
        this.index = index;
        this.timers = timers;
        this.errors = engine.errors;
        this.monitor = engine.monitor;

        this.budget = settings.batchBudget;
    }

    /** The time at which the batch began, or a fresh reading outside one. */
    long cachedTime() {
        return batchTime == NO_BATCH ? clock.read() : batchTime;
    }

    /** Sets whether an interrupt ends with the callback that it hits. */
    public void clearInterrupts(boolean clear) {
        clearsInterrupts = clear;
    }

    /** Whether the last batch ran out of time. */
    public boolean spentItsBudget() {
        return spentItsBudget;
    }

    /** Runs one batch that begins at the given time, and returns the number of callbacks. */
    public int runBatch(long now, int limit) {
        spentItsBudget = false;
        if (active.size() == 0) {
            return 0;
        }
        int priority = active.mostUrgent();
        int ran = 0;
        batchTime = now;
        monitor.beginBatch();
        while (ran < limit && active.continuesAt(priority) && !mustStop() && !spentItsBudget) {
            Object item = active.poll(priority);
            if (item instanceof CoreEvent event) {
                ran += run(event) ? 1 : 0;
            } else {
                run((Runnable) item);
                ran++;
            }
            spentItsBudget = budget != NO_BUDGET && clock.read() - now >= budget;
        }
        batchTime = NO_BATCH;
        return ran;
    }

    /** Runs a hook now, ahead of everything that waits. */
    public void runHook(WatcherEvent<?> hook) {
        if (!mustStop() && StateWord.isAdded(hook.markReady())) {
            active.remove(hook);
            monitor.beginBatch();
            run(hook);
        }
    }

    public void runAll(List<Runnable> tasks) {
        batchTime = NO_BATCH;
        monitor.beginBatch();
        tasks.forEach(this::run);
    }

    private boolean mustStop() {
        return lifecycle.isRequested(Lifecycle.BREAK | Lifecycle.CLOSE);
    }

    private void run(Runnable task) {
        monitor.beginCallback(task);
        try {
            task.run();
        } catch (Throwable error) {
            errors.taskFailed(task, error);
        }
        endCallback();
    }

    /** Runs the event's callback, unless another thread has taken its reasons away. */
    private boolean run(CoreEvent event) {
        if (event instanceof WatcherEvent<?> watcher) {
            watcher.beforeRun();
        }
        if (awaitsItsPlace(event)) {
            index.update(event);
            return false;
        }
        event.beginRun();
        try {
            long claimed = event.claim();
            if (StateWord.deadline(event.word()) == StateWord.REARMING && StateWord.has(claimed, StateWord.REASONS)) {
                timers.rearm(event, claimed);
            } else {
                index.update(event);
            }
            if (!StateWord.has(claimed, StateWord.REASONS)) {
                return false;
            }
            if (StateWord.has(claimed, StateWord.DUE) && StateWord.deadline(claimed) < StateWord.NEVER) {
                monitor.timedOut(event, StateWord.deadline(claimed), batchTime);
            }
            invoke(event, Reasons.of(event.reasons(claimed)));
            return true;
        } finally {
            event.endRun();
        }
    }

    /** Whether another thread has cancelled the event and activated it again, which gives it a new place. */
    private static boolean awaitsItsPlace(CoreEvent event) {
        return (event.word() & StateWord.REASONS) == StateWord.MANUAL && event.details().activation != null;
    }

    private void invoke(CoreEvent event, Ready ready) {
        monitor.beginCallback(event);
        try {
            event.invoke(ready);
        } catch (Throwable error) {
            event.callbackFailed();
            errors.report(event, error);
        }
        endCallback();
    }

    private void endCallback() {
        monitor.endCallback();
        if (clearsInterrupts) {
            Thread.interrupted();
        }
    }
}
