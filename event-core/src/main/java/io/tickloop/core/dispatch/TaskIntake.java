package io.tickloop.core.dispatch;

import io.tickloop.core.event.Activation;
import io.tickloop.core.event.CoreEvent;
import io.tickloop.core.inbox.Lane;
import io.tickloop.core.inbox.Tracked;
import io.tickloop.core.inbox.Tracker;
import io.tickloop.core.support.Backoff;

/**
 * Gives the tasks and manual activations of one priority their places in its run queues. It belongs to the loop's
 * thread.
 *
 * <p>Those of other threads stay in their lane, where they count against the submission limit, and are admitted a batch
 * at a time. Those of callbacks get a place at once, unless they must not pass something in the lane. Then they are
 * <em>deferred</em> until the loop has got to that position.
 */
final class TaskIntake {
    private final Lane lane;
    private final RunQueues runQueues;
    private final Levels levels;
    private final EventIndex index;
    private final Tracker tracker;
    private final Backoff backoff;
    private final int batchLimit;

    /** In place of a ticket, each entry has the position in the lane that it waits for. */
    private final WorkQueue deferred = new WorkQueue();

    /** What lies before this position came before the run, perhaps from the thread that now runs the loop. */
    private long runStart;

    /** The position at which the current step ends. */
    private long end;

    /** How many have been admitted since all the earlier ones had run, and a ticket that is higher than theirs. */
    private int admitted;

    private long admittedBefore;

    private boolean blocked;
    private boolean failed;
    private boolean runningLastTasks;

    TaskIntake(
            Lane lane,
            RunQueues runQueues,
            Levels levels,
            EventIndex index,
            Tracker tracker,
            Backoff backoff,
            int batchLimit) {
        this.lane = lane;
        this.runQueues = runQueues;
        this.levels = levels;
        this.index = index;
        this.tracker = tracker;
        this.backoff = backoff;
        this.batchLimit = batchLimit;
    }

    void beginRun() {
        runStart = lane.offered();
    }

    // ---- From callbacks.

    /** Adds a task behind what this thread has submitted so far or, if asked, behind what any thread has. */
    void addOwn(Runnable task, boolean behindAll) {
        levels.finishExpiry();
        long position = behindAll ? lane.offered() : runStart;
        if (mustDefer(position)) {
            deferred.add(task, position);
        } else {
            levels.add(runQueues, RunQueues.TASKS, task);
        }
    }

    void activateOwn(CoreEvent event) {
        levels.finishExpiry();
        if (mustDefer(runStart)) {
            var activation = new Activation(event);
            deferred.add(activation, runStart);
            activation.begin();
        } else {
            index.activate(event);
        }
    }

    private boolean mustDefer(long position) {
        return !deferred.isEmpty() || lane.taken() < position || runningLastTasks;
    }

    // ---- From other threads.

    void beginStep() {
        end = lane.offered();
    }

    /** Admits what was there when the step began, until a batch has been admitted whose last is still to run. */
    void admitSome() {
        blocked = failed && backoff.isPausing();
        if (blocked || (lane.taken() >= end && deferred.isEmpty() && !lane.hasOverflow())) {
            return;
        }
        failed = false;
        if (!runQueues.hasTaskBefore(admittedBefore)) {
            admitted = 0;
        }
        try {
            synchronized (lane.lock) {
                admitUpToBatch();
            }
            if (lane.hasOverflow() && lane.taken() == lane.offered()) {
                lane.flushOverflow();
                end = lane.offered();
            }
        } catch (OutOfMemoryError error) {
            backoff.note(error);
            failed = true;
            blocked = true;
        }
    }

    private void admitUpToBatch() {
        long position = lane.taken();
        placeDeferred(position);
        while (position < end && admitted < batchLimit) {
            Object entry = lane.peek();
            if (entry == null) {
                blocked = true;
                return;
            }
            place(entry);
            if (entry instanceof Tracked tracked) {
                tracker.add(tracked);
            }
            lane.remove();
            admitted++;
            admittedBefore = levels.nextTicket();
            position++;
            placeDeferred(position);
        }
    }

    private void placeDeferred(long position) {
        while (deferred.firstTicket() <= position) {
            place(deferred.first());
            deferred.removeFirst();
        }
    }

    private void place(Object entry) {
        if (entry instanceof Activation activation) {
            index.arrive(activation);
        } else {
            levels.add(runQueues, RunQueues.TASKS, entry);
        }
    }

    // ---- Ending a run.

    /**
     * Runs every task that has been submitted so far, from wherever it is, which needs no memory. Activations get their
     * places for a later run or, if the base is closing, are dropped.
     */
    void runSubmitted(Dispatcher dispatcher, boolean closing) {
        long last = lane.offered();
        int ownLeft = deferred.size();
        runningLastTasks = true;
        try {
            while (!runQueues.queue(RunQueues.TASKS).isEmpty()) {
                dispatcher.runTask(levels.pollTask(runQueues));
            }
            while (ownLeft > 0 || lane.taken() < last) {
                boolean own = ownLeft > 0 && deferred.firstTicket() <= lane.taken();
                Object entry = own ? takeDeferred(closing) : takeFromLane(closing);
                ownLeft -= own ? 1 : 0;
                if (entry instanceof Runnable task) {
                    dispatcher.runTask(task);
                }
            }
        } finally {
            runningLastTasks = false;
        }
    }

    private Object takeDeferred(boolean closing) {
        Object entry = deferred.first();
        if (entry instanceof Activation && !closing) {
            place(entry);
        }
        deferred.removeFirst();
        return entry;
    }

    private Object takeFromLane(boolean closing) {
        Object entry = lane.awaitNext();
        if (entry instanceof Activation && !closing) {
            place(entry);
        }
        lane.takeOut(entry);
        return entry;
    }

    // ---- Questions.

    /** Whether the last step left entries that it could have admitted, or a callback has deferred one since. */
    boolean isBehind() {
        return !blocked && (lane.taken() < end || !deferred.isEmpty());
    }

    /** Whether the last step ended at a hole, or for lack of memory. */
    boolean isBlocked() {
        return blocked;
    }

    boolean isEmpty() {
        return deferred.isEmpty() && lane.isEmpty();
    }

    int deferredCount() {
        return deferred.size();
    }

    Lane lane() {
        return lane;
    }
}
