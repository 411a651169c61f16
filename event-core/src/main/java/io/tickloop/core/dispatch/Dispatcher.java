package io.tickloop.core.dispatch;

import io.tickloop.MissedTicks;
import io.tickloop.core.event.CoreEvent;
import io.tickloop.core.event.Details;
import io.tickloop.core.event.StateWord;
import io.tickloop.core.event.WatcherEvent;
import io.tickloop.core.inbox.AddSequence;
import io.tickloop.core.inbox.Lifecycle;
import io.tickloop.core.monitor.Monitor;
import io.tickloop.core.support.Errors;
import io.tickloop.core.support.LoopClock;

/** Runs one callback or task at a time, and catches what it throws. It belongs to the loop's thread. */
public final class Dispatcher {
    private static final long NO_TIME = Long.MIN_VALUE;

    private final LoopClock clock;
    private final Lifecycle lifecycle;
    private final AddSequence sequence;
    private final Errors errors;
    private final Monitor monitor;
    private final EventIndex index;

    /** The time of the turn whose callbacks are running. */
    private long turnTime = NO_TIME;

    private boolean clearsInterrupts;

    Dispatcher(
            LoopClock clock,
            Lifecycle lifecycle,
            AddSequence sequence,
            Errors errors,
            Monitor monitor,
            EventIndex index) {
        this.clock = clock;
        this.lifecycle = lifecycle;
        this.sequence = sequence;
        this.errors = errors;
        this.monitor = monitor;
        this.index = index;
    }

    /** The time at which the turn's callbacks began, or a fresh reading outside them. */
    long cachedTime() {
        return turnTime == NO_TIME ? clock.read() : turnTime;
    }

    /** Sets whether an interrupt ends with the callback that it hits. */
    public void clearInterrupts(boolean clear) {
        clearsInterrupts = clear;
    }

    void beginCallbacks(long now) {
        monitor.beginBatch();
        turnTime = now;
    }

    void endCallbacks() {
        turnTime = NO_TIME;
    }

    boolean mustStop() {
        return lifecycle.seemsRequested(Lifecycle.BREAK | Lifecycle.CLOSE);
    }

    /** Runs a hook now, ahead of everything that waits. */
    public void runHook(WatcherEvent<?> hook) {
        monitor.beginBatch();
        if (!mustStop() && StateWord.isAdded(hook.markReady())) {
            runEvent(hook);
        }
    }

    public void runTask(Runnable task) {
        monitor.beginCallback(task);
        try {
            task.run();
        } catch (Throwable error) {
            errors.taskFailed(task, error);
        }
        endCallback();
    }

    /** Runs the event's callback, unless another thread has taken its reasons away. Returns whether it ran. */
    boolean runEvent(CoreEvent event) {
        // The clock may be the user's code, so it is read first. From the claim to the callback nothing may throw.
        boolean needsTime = event.details().period != Details.NONE || monitor.measuresLateness();
        long now = needsTime ? clock.read() : NO_TIME;

        index.leaveRunQueues(event);
        if (event instanceof WatcherEvent<?> watcher) {
            watcher.beforeRun();
        }
        event.beginRun();
        try {
            return claimAndInvoke(event, now);
        } finally {
            event.endRun();
        }
    }

    private boolean claimAndInvoke(CoreEvent event, long now) {
        long claimed = event.claim();
        boolean runs = StateWord.has(claimed, StateWord.REASONS);
        if (runs && StateWord.deadline(event.word()) == StateWord.REARMING) {
            rearm(event, claimed, now);
        } else {
            index.updateOrRetry(event);
        }
        if (!runs) {
            return false;
        }
        if (StateWord.has(claimed, StateWord.DUE) && StateWord.deadline(claimed) < StateWord.NEVER) {
            monitor.timedOut(event, StateWord.deadline(claimed), monitor.measuresLateness() ? now : turnTime);
        }
        invoke(event, claimed);
        return true;
    }

    /**
     * Runs the next timer of an expiry straight from the timer queue, and returns whether it has. If that is anything
     * but a plain one-shot, the expiry is finished in the usual way instead.
     */
    boolean runNextDue(Timers timers) {
        long now = monitor.measuresLateness() ? clock.read() : turnTime;
        CoreEvent event = timers.pollDue();
        if (event == null) {
            return false;
        }
        long word = event.word();
        boolean claimed = false;
        if (timers.isPlainAndDue(event, word)) {
            event.beginRun();
            try {
                claimed = event.claimDue(word);
                if (claimed) {
                    timers.noteTimedOut();
                    index.noteOver(event);
                    monitor.timedOut(event, StateWord.deadline(word), now);
                    invoke(event, word | StateWord.DUE);
                }
            } finally {
                event.endRun();
            }
        }
        if (!claimed) {
            timers.finishExpiryWith(event);
        }
        return claimed;
    }

    private void invoke(CoreEvent event, long claimed) {
        monitor.beginCallback(event);
        try {
            event.run(claimed);
        } catch (Throwable error) {
            errors.report(event, error);
        }
        endCallback();
    }

    /** Gives a persistent event its next deadline, after the given word was claimed for a run. */
    private void rearm(CoreEvent event, long claimed, long now) {
        Details details = event.details();
        long previous = StateWord.deadline(claimed);
        long next = nextDeadline(details, previous, StateWord.has(claimed, StateWord.DUE), now);
        if (!event.rearm(next)) {
            return; // Whoever came between has submitted the event.
        }
        if (details.period != Details.NONE) {
            event.setAddOrder(sequence.nextOnLoop());
        }
        boolean postponed = event.isQueued() && next >= previous && details.commonDuration == Details.NONE;
        if (!postponed) {
            try {
                index.levelOf(event).timers.file(event, event.word(), details.commonDuration);
            } catch (OutOfMemoryError error) {
                index.retryLater(event, error);
            }
        }
    }

    private long nextDeadline(Details details, long previous, boolean timedOut, long timeIfKnown) {
        long period = details.period;
        if (period == Details.NONE) {
            return timedOut ? StateWord.NEVER : previous;
        }
        long now = timeIfKnown == NO_TIME ? clock.read() : timeIfKnown; // Another thread has just set the period.
        long next = LoopClock.after(timedOut ? previous : now, period);
        // Not a switch, whose table is a class that might first be loaded here, with a full heap.
        if (next >= now || details.missedTicks == MissedTicks.CATCH_UP) {
            return next;
        }
        return details.missedTicks == MissedTicks.SKIP ? LoopClock.after(now, period) : now;
    }

    private void endCallback() {
        monitor.endCallback();
        if (clearsInterrupts) {
            Thread.interrupted();
        }
    }
}
