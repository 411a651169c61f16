package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.core.provider.TimerQueueChoice;
import io.tickloop.core.support.Padded;
import io.tickloop.core.support.Pauses;
import io.tickloop.core.support.Settings;
import io.tickloop.core.support.StepTimer;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Level}s of the priorities that are in use, and the lane of the watchers, which have one for all. It needs
 * the loop's lock, except where a method says otherwise.
 */
final class Levels extends Padded {
    final Agenda.Tickets tickets = new Agenda.Tickets();
    final EventIndex index;
    final ChangeLanes watcherLanes;

    /** The level of the default priority, which is that of tasks. */
    final Level standard;

    final StepTimer stepTimer;

    private final Engine engine;
    private final Supplier<? extends TimerQueue<TimerNode>> timerQueues;
    private final int batchLimit;

    /** What the loop's structures have yet to catch up with, because memory ran out after it had changed. */
    final Fifo retries = new Fifo();

    /** The most urgent first. */
    private volatile Level[] inUse = {};

    private boolean closed;

    Levels(Engine engine, Settings settings, Supplier<? extends TimerQueue<TimerNode>> timerQueues) {
        this.engine = engine;
        this.timerQueues = timerQueues;
        batchLimit = settings.batchLimit;
        stepTimer = new StepTimer(engine.clock);
        index = new EventIndex(engine, this);
        watcherLanes = new ChangeLanes(engine.limit, 1);
        standard = open(settings.defaultPriority());
        retries.reserve();
    }

    // ---- Any thread, without the lock.

    /** The level of a priority. The thread that first asks for one allocates it, so the loop never has to. */
    synchronized Level open(int priority) {
        Level[] known = inUse;
        int place = 0;
        while (place < known.length && known[place].priority < priority) {
            place++;
        }
        if (place < known.length && known[place].priority == priority) {
            return known[place];
        }
        Level[] grown = Arrays.copyOf(known, known.length + 1);
        System.arraycopy(known, place, grown, place + 1, known.length - place);
        TimerQueue<TimerNode> queue = requireNonNull(timerQueues.get(), "the timer queue");
        grown[place] = new Level(priority, this, engine.limit, queue, batchLimit);
        inUse = grown;
        return grown[place];
    }

    /** The name of the queue's provider or, if the builder was given a supplier, of its class. */
    String timerQueueName() {
        return timerQueues instanceof TimerQueueChoice choice ? choice.name() : standard.timers.queueType.getName();
    }

    Level[] inUse() {
        return inUse;
    }

    /** The tasks that have not run, and the submissions that have not been taken in. It may be a moment old. */
    long tasksAndSubmissions() {
        long sum = watcherLanes.size();
        for (Level level : inUse) {
            sum += level.tasksAndSubmissions();
        }
        return sum;
    }

    /** Those, and the events that wait to run for any other reason than a timeout. */
    long backlog() {
        long sum = tasksAndSubmissions();
        for (Level level : inUse) {
            sum += level.ownActivations + level.ready.count() + level.idle.count();
        }
        return Math.max(0, sum);
    }

    long timersTakenEarly() {
        long sum = 0;
        for (Level level : inUse) {
            sum += level.timerLanes.takenEarly();
        }
        return sum;
    }

    /** For a producer at the limit: takes in some timers in the loop's place, and returns whether there were any. */
    boolean dropCancelledTimers() {
        boolean tookAny = false;
        for (Level level : inUse) {
            if (level.timerLanes.size() > 0) {
                engine.lock.lock();
                try {
                    tookAny |= !closed && level.timerLanes.takeEarly(engine.counts);
                } finally {
                    engine.lock.unlock();
                }
            }
        }
        if (tookAny) {
            engine.alarm.wake(); // They count until the loop's next turn, and their producers now see no pile.
        }
        return tookAny;
    }

    /**
     * Takes all timers and tasks of the default priority that have been offered so far out of their lanes, so that
     * {@link #forEach} shows them. It waits at a hole, and does not hold the lock meanwhile.
     */
    void emptyStandardLanes() {
        for (Lane lane : standard.timerLanes.inUse()) {
            takeOutOf(lane, () -> standard.timerLanes.takeAll());
        }
        takeOutOf(standard.taskLane, standard.submitted::emptyLane);
    }

    /** For the close: shows at least the timers of the default priority, without filing those that are in a lane. */
    void drainStandardTimers(Consumer<Object> action) {
        for (Lane lane : standard.timerLanes.inUse()) {
            takeOutOf(lane, () -> standard.timerLanes.drain(action));
        }
        engine.lock.lock();
        try {
            forEach(action);
        } finally {
            engine.lock.unlock();
        }
    }

    private void takeOutOf(Lane lane, Runnable take) {
        long end = lane.offered();
        for (boolean first = true; lane.polled() < Math.min(end, lane.offered()); first = false) {
            if (!first) {
                Pauses.briefly();
            }
            engine.lock.lock();
            try {
                if (closed) {
                    return;
                }
                take.run();
            } finally {
                engine.lock.unlock();
            }
        }
    }

    // ---- Taking in.

    /** The most urgent last, so that no task is listed without what its thread has activated before it. */
    @SuppressWarnings("ReferenceEquality")
    void listSubmitted() {
        Level[] levels;
        do {
            levels = inUse;
            for (int i = levels.length - 1; i >= 0; i--) {
                levels[i].listSubmitted();
            }
        } while (levels != inUse);
    }

    /** Takes in a bounded number of changed events from each lane. */
    void takeInChanges() {
        retry();
        watcherLanes.takeSome(Integer.MAX_VALUE, stepTimer);
        for (Level level : inUse) {
            level.timers.takeIn();
        }
    }

    /** A count of the changes of watchers that have been taken in, which may include some of timers. */
    long watcherChanges() {
        return watcherLanes.polled() + retries.head();
    }

    /**
     * Takes in every changed event, so that timers which were added between runs fire in their order.
     *
     * @param evenInAFlood whether that goes for a priority whose due timers are waiting. A loop that is driven step by
     *     step would otherwise never refuse them.
     */
    void takeInAllChanges(boolean evenInAFlood) {
        takeInWatchers();
        for (Level level : inUse) {
            if (evenInAFlood || level.agenda.timeouts.isEmpty()) {
                level.timerLanes.takeAll();
            }
        }
    }

    void takeInWatchers() {
        if (!closed) {
            retry();
            watcherLanes.takeAll();
        }
    }

    // ---- Catching up with a change that has been made, and so must not fail.

    /** Makes sure that the next {@link #retryLater} allocates nothing. */
    void reserveRetry() {
        retries.reserve();
    }

    void retryLater(Timed timer) {
        retries.add(timer);
    }

    /** Catches up with a change now or, if memory is short, in a later turn. It throws only if nothing was reserved. */
    void followOrRetry(Timed timer) {
        if (closed) {
            return;
        }
        try {
            timer.follow();
        } catch (OutOfMemoryError full) {
            retryLater(timer);
        }
    }

    private void retry() {
        for (long left = retries.count(); left > 0; left--) {
            ((Timed) requireNonNull(retries.peek())).follow();
            retries.removeFirst();
        }
    }

    // ---- Questions.

    /** The most urgent level whose agenda has a segment that can go on, though it may turn out to be empty. */
    @Nullable
    Level mostUrgent() {
        for (Level level : inUse) {
            if (level.agenda.hasWork()) {
                return level;
            }
        }
        return null;
    }

    /** The most urgent priority at which something really waits to run, or {@link Integer#MAX_VALUE}. */
    int firstWaitingPriority() {
        for (Level level : inUse) {
            level.trimAgenda();
            if (level.isBusy()) {
                return level.priority;
            }
        }
        return Integer.MAX_VALUE;
    }

    boolean isBusy() {
        for (Level level : inUse) {
            if (level.isBusy()) {
                return true;
            }
        }
        return false;
    }

    /** Whether the last intake left changes that it could have taken. */
    boolean isIntakeBehind() {
        for (Level level : inUse) {
            if (level.timerLanes.isBehind()) {
                return true;
            }
        }
        return watcherLanes.isBehind() || retries.peek() != null;
    }

    boolean isAtHole() {
        for (Level level : inUse) {
            if (level.isAtHole()) {
                return true;
            }
        }
        return watcherLanes.isAtHole();
    }

    /** Whether other threads have cancelled anything since the last call. */
    boolean takeSawCancel() {
        boolean saw = watcherLanes.takeSawCancel();
        for (Level level : inUse) {
            saw |= level.timerLanes.takeSawCancel();
        }
        return saw;
    }

    /** A time before which no timer is due, or {@link TimerQueue#NEVER}. */
    long nextDeadline() {
        long earliest = TimerQueue.NEVER;
        for (Level level : inUse) {
            earliest = Math.min(earliest, level.timers.nextDeadline());
        }
        return earliest;
    }

    /** Whether nothing is pending but daemon events. */
    boolean nothingPending() {
        return engine.counts.keepingRunning() == 0
                && tasksAndSubmissions() == 0
                && retries.peek() == null
                && !standard.timers.holdsTooNew(); // An executor's task is counted only while it is filed.
    }

    /** Shows each timer, event and task that is not in a lane. One may be shown more than once. */
    void forEach(Consumer<Object> action) {
        retries.forEach(action);
        for (Level level : inUse) {
            level.forEach(action);
        }
    }

    boolean isClosed() {
        return closed;
    }

    /** The events' words stay as they are: on a closed base, none counts as pending. */
    void close() {
        for (Level level : inUse) {
            level.close();
        }
        watcherLanes.drain(forgotten -> {});
        retries.clear();
        engine.counts.clear();
        closed = true;
        inUse = new Level[0];
    }
}
