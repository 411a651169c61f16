package io.tickloop.core.dispatch;

import io.tickloop.core.event.CoreEvent;
import io.tickloop.core.support.CallbackTimer;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Settings;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The last step of a turn: runs what waits at the most urgent priority. It belongs to the loop's thread.
 *
 * <p>A batch ends when its work has run, when a callback activates something more urgent, or at its limit or budget.
 * Only then may an exit or a single-step run return.
 *
 * <p>When one kind of work has had the thread for a millisecond, the batch <em>pauses</em>. The loop makes another
 * turn, that kind goes behind the others, and the batch resumes. Whatever that turn has found runs too, the most urgent
 * first, but work that arrived during a pause does not keep the batch going, or slow callbacks would put off an exit.
 */
public final class Batch {
    private static final long TIME_SLICE = TimeUnit.MILLISECONDS.toNanos(1);

    private final Levels levels;
    private final Dispatcher dispatcher;
    private final LoopClock clock;
    private final CallbackTimer timer;
    private final long budget;

    private int priority;
    private long startedAt;
    private int limit;
    private int ran;
    private boolean spentItsBudget;
    private boolean paused;

    /** The kind that has used up its slice, until it has gone behind what the next turn finds. */
    private RunQueues.@Nullable TimeSlice givingWay;

    // From the first pause on, the batch's own work is what has lower tickets than these. Its callbacks can add tasks.
    private boolean hasPaused;
    private long eventsEndAt;
    private long tasksEndAt;

    /** Whether one of its own callbacks has activated something more urgent, which ends it. */
    private boolean overtaken;

    Batch(Levels levels, Dispatcher dispatcher, LoopClock clock, long budget) {
        this.levels = levels;
        this.dispatcher = dispatcher;
        this.clock = clock;
        this.timer = new CallbackTimer(clock);
        this.budget = budget;
    }

    /** Resumes the batch if it is paused, or else begins one of so many callbacks at most. */
    public void run(long now, int mostCallbacks) {
        if (givingWay != null) {
            givingWay.behindTicket = levels.takeTicket();
            givingWay = null;
        }
        if (paused) {
            paused = false;
        } else {
            begin(now, mostCallbacks);
        }
        Level expiring = levels.expiring();
        if (levels.waiting() == 0 && expiring == null) {
            return;
        }
        if (levels.waiting() == 1) {
            timer.start(now); // That charges it for the rest of the turn, but there is nothing that could pass it.
        } else {
            timer.start();
        }
        dispatcher.beginCallbacks(now);
        try {
            if (expiring == null || runStraightFromTimerQueue(expiring)) {
                runUntilPauseOrEnd();
            }
        } finally {
            dispatcher.endCallbacks();
        }
    }

    private void begin(long now, int mostCallbacks) {
        Level expiring = levels.expiring();
        priority = expiring == null ? levels.mostUrgent() : expiring.runQueues.priority;
        startedAt = now;
        limit = mostCallbacks;
        ran = 0;
        spentItsBudget = false;
        hasPaused = false;
        overtaken = false;
    }

    /** Returns whether the batch may go on without a turn. */
    private boolean runStraightFromTimerQueue(Level level) {
        RunQueues.TimeSlice slice = level.runQueues.sliceOf(RunQueues.TIMEOUTS);
        while (slice.used < TIME_SLICE && hasRoom() && dispatcher.runNextDue(level.timers)) {
            ran++;
            checkBudget();
            slice.used += timer.afterCallback();
        }
        levels.finishExpiry();
        return keepsTheThread(level.runQueues, RunQueues.TIMEOUTS);
    }

    private void runUntilPauseOrEnd() {
        RunQueues.TimeSlice slice = null;
        while (goesOn()) {
            RunQueues queues = levels.runQueuesOf(levels.mostUrgent());
            int queue = queues.nextQueue();
            if (slice != null && slice != queues.sliceOf(queue)) {
                slice.used += timer.endSeries();
            }
            slice = queues.sliceOf(queue);
            runFirst(queues, queue);
            checkBudget();
            slice.used += levels.waiting() == 0 ? 0 : timer.afterCallback();
            if (queue == RunQueues.TASKS && !hasPaused) {
                runTasksWhileNothingElseWaits(queues, slice);
            }
            if (!keepsTheThread(queues, queue)) {
                return;
            }
        }
        if (slice != null) {
            slice.used += timer.endSeries();
        }
    }

    /** Spares each task but the last the choice among the queues, which is a quarter of its cost. */
    private void runTasksWhileNothingElseWaits(RunQueues queues, RunQueues.TimeSlice slice) {
        WorkQueue tasks = queues.queue(RunQueues.TASKS);
        while (tasks.size() > 1 && tasks.size() == levels.waiting() && slice.used < TIME_SLICE && hasRoom()) {
            dispatcher.runTask(levels.pollTask(queues));
            ran++;
            checkBudget();
            slice.used += timer.afterCallback();
        }
    }

    private void checkBudget() {
        spentItsBudget = budget != Settings.NO_BUDGET && clock.read() - startedAt >= budget;
    }

    /** Looks at the slice of the kind that has just run, and pauses the batch if that is used up. */
    private boolean keepsTheThread(RunQueues queues, int queue) {
        RunQueues.TimeSlice slice = queues.sliceOf(queue);
        boolean more = queues.hasWorkLike(queue);
        if (!more && levels.waiting() > 0) {
            slice.used += timer.endSeries();
        }
        boolean usedUp = slice.used >= TIME_SLICE;
        if (usedUp || !more) {
            slice.used = 0;
        }
        if (usedUp) {
            // A kind that has run out is no flood, however long it took. What arrived meanwhile keeps its order.
            givingWay = more ? slice : null;
            pause();
        }
        return !usedUp;
    }

    private void runFirst(RunQueues queues, int queue) {
        long ticketsBefore = levels.nextTicket();
        boolean mayAddToBatch = hasPaused && queues.priority == priority && isOwn(queues, queue);
        if (queue == RunQueues.TASKS) {
            dispatcher.runTask(levels.pollTask(queues));
            ran++;
        } else if (dispatcher.runEvent((CoreEvent) queues.queue(queue).first())) {
            ran++;
        }
        if (mayAddToBatch && levels.nextTicket() != ticketsBefore) {
            tasksEndAt = levels.nextTicket();
            overtaken = levels.mostUrgent() < priority;
        }
    }

    private boolean isOwn(RunQueues queues, int queue) {
        return queues.queue(queue).firstTicket() < (queue < RunQueues.ACTIVATIONS ? eventsEndAt : tasksEndAt);
    }

    private boolean goesOn() {
        boolean hasWork =
                hasPaused ? !overtaken && hasOwnWork(levels.runQueuesOf(priority)) : levels.mostUrgent() == priority;
        return hasWork && hasRoom();
    }

    private boolean hasRoom() {
        return ran < limit && !spentItsBudget && !dispatcher.mustStop();
    }

    private boolean hasOwnWork(RunQueues queues) {
        return queues.hasEventBefore(eventsEndAt) || queues.hasTaskBefore(tasksEndAt);
    }

    private void pause() {
        paused = goesOn();
        if (paused && !hasPaused) {
            hasPaused = true;
            eventsEndAt = levels.nextTicket();
            tasksEndAt = eventsEndAt;
        }
    }

    /** Whether the batch is not over, and waits for the loop to make a turn. */
    public boolean isPaused() {
        return paused;
    }

    /** Ends a batch that is paused, since its run has been broken off. */
    public void abandon() {
        paused = false;
    }

    /** The callbacks that the batch has run so far, hooks aside. */
    public int callbacks() {
        return ran;
    }

    public boolean spentItsBudget() {
        return spentItsBudget;
    }

    /** Whether the batch that has just ended has left work, at any priority, that did not arrive during a pause. */
    public boolean hasLeftWork() {
        if (!hasPaused) {
            return levels.waiting() > 0;
        }
        for (Level level : levels.inUse()) {
            if (hasOwnWork(level.runQueues)) {
                return true;
            }
        }
        return false;
    }
}
