package io.tickloop.core.dispatch;

import static java.util.Objects.requireNonNull;

import io.tickloop.Event;
import io.tickloop.core.support.Source;
import io.tickloop.spi.TimerQueue;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Level}s of the priorities that are in use, and the tickets for what waits in them. It belongs to the
 * loop's thread, except for {@link #open}.
 */
public final class Levels implements Source {
    private final @Nullable Level[] byPriority;

    /** The most urgent first. */
    private volatile Level[] inUse = {};

    /** No level before this priority has anything waiting. */
    private int firstBusy;

    private @Nullable Level expiring;
    private int waiting;
    private long nextTicket;

    Levels(int priorities) {
        byPriority = new Level[priorities];
    }

    // ---- Any thread that holds the monitor of the Dispatch.

    boolean isOpen(int priority) {
        return byPriority[priority] != null;
    }

    /** Hands a new level over to the loop. */
    void open(Level level) {
        Level[] grown = Arrays.copyOf(inUse, inUse.length + 1);
        int index = inUse.length;
        for (; index > 0 && grown[index - 1].runQueues.priority > level.runQueues.priority; index--) {
            grown[index] = grown[index - 1];
        }
        grown[index] = level;
        byPriority[level.runQueues.priority] = level;
        inUse = grown;
    }

    // ---- The loop's thread.

    Level[] inUse() {
        return inUse;
    }

    Level of(int priorityInUse) {
        return requireNonNull(byPriority[priorityInUse]);
    }

    RunQueues runQueuesOf(int priorityInUse) {
        return of(priorityInUse).runQueues;
    }

    /** The entries of all run queues. */
    public int waiting() {
        return waiting;
    }

    /** The most urgent priority in which something waits to run, or the number of priorities if there is none. */
    public int mostUrgent() {
        while (firstBusy < byPriority.length && !isBusy(byPriority[firstBusy])) {
            firstBusy++;
        }
        return firstBusy;
    }

    private static boolean isBusy(@Nullable Level level) {
        return level != null && level.runQueues.size() > 0;
    }

    /** How many timeouts wait to run at a priority that is in use. */
    public int timeoutsWaiting(int priority) {
        finishExpiry();
        return runQueuesOf(priority).queue(RunQueues.TIMEOUTS).size();
    }

    long nextTicket() {
        return nextTicket;
    }

    /** A ticket that is higher than all so far, and lower than all to come. */
    long takeTicket() {
        return nextTicket++;
    }

    int add(RunQueues queues, int queue, Object item) {
        int place = queues.add(queue, item, takeTicket());
        firstBusy = Math.min(firstBusy, queues.priority);
        waiting++;
        return place;
    }

    void remove(int priority, int queue, int place) {
        runQueuesOf(priority).remove(queue, place);
        waiting--;
    }

    Runnable pollTask(RunQueues queues) {
        waiting--;
        return queues.pollTask();
    }

    // ---- The timers of all levels.

    /** A time before which no timer is due, or {@link TimerQueue#NEVER}. */
    public long nextDeadline() {
        long earliest = TimerQueue.NEVER;
        for (Level level : inUse) {
            earliest = Math.min(earliest, level.timers.nextDeadline());
        }
        return earliest;
    }

    /**
     * Lets the timers that are due wait to run, each level up to its own bound.
     *
     * @param mayRunStraight whether the batch may take them straight from the timer queue if nothing else waits, which
     *     spares each a compare-and-set and a place in a run queue. As soon as anything else begins to wait, the rest
     *     get their places first, so the order is the same.
     */
    public void expire(long now, boolean mayRunStraight) {
        finishExpiry();
        Level[] all = inUse;
        for (Level level : all) {
            if (!level.timerIntake.letsTimersExpire()) {
                level.timers.skipExpiry(now);
                continue;
            }
            level.timers.beginExpiry(now);
            if (mayRunStraight && all.length == 1 && waiting == 0 && level.timers.isExpiring()) {
                expiring = level;
            } else {
                level.timers.finishExpiry();
            }
        }
    }

    /** The level whose due timers have been left in its timer queue for the batch, if there is one. */
    @Nullable
    Level expiring() {
        return expiring;
    }

    /** Gives those timers their places. It comes before all that would begin to wait after them. */
    void finishExpiry() {
        Level level = expiring;
        if (level != null) {
            expiring = null;
            level.timers.finishExpiry();
        }
    }

    /** Whether the last expiry may have left timers that were due. */
    public boolean areTimersBehind() {
        for (Level level : inUse) {
            if (level.timers.areBehind()) {
                return true;
            }
        }
        return false;
    }

    // ---- As a source.

    @Override
    public void forEach(Consumer<Event> action) {
        for (Level level : inUse) {
            for (int queue = 0; queue < RunQueues.TASKS; queue++) {
                level.runQueues.queue(queue).forEach(event -> action.accept((Event) event));
            }
        }
        for (Level level : inUse) {
            level.timers.forEach(action);
        }
    }

    @Override
    public void close() {
        for (Level level : inUse) {
            level.timers.close();
            for (int queue = 0; queue < RunQueues.QUEUES; queue++) {
                while (!level.runQueues.queue(queue).isEmpty()) {
                    level.runQueues.queue(queue).removeFirst();
                }
            }
        }
        waiting = 0;
    }
}
