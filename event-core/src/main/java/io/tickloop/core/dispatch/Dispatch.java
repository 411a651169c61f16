package io.tickloop.core.dispatch;

import static java.util.Objects.requireNonNull;

import io.tickloop.Event;
import io.tickloop.core.event.CoreEvent;
import io.tickloop.core.event.LoopSide;
import io.tickloop.core.inbox.Inbox;
import io.tickloop.core.inbox.Lane;
import io.tickloop.core.inbox.Lifecycle;
import io.tickloop.core.inbox.Tracked;
import io.tickloop.core.inbox.Tracker;
import io.tickloop.core.monitor.Monitor;
import io.tickloop.core.monitor.PendingCounts;
import io.tickloop.core.support.Backoff;
import io.tickloop.core.support.Errors;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Settings;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Puts together what only the loop's thread may touch. {@link Intake} takes in what other threads have submitted,
 * {@link EventIndex} puts each event where its state word says, in the {@link Levels}, and {@link Batch} has the {@link
 * Dispatcher} run what waits there.
 */
public final class Dispatch implements LoopSide {
    public final Backoff backoff;
    public final Levels levels;
    public final EventIndex index;
    public final Intake intake;
    public final Dispatcher dispatcher;
    public final Batch batch;
    public final Tracker tracker;

    private final LoopClock clock;
    private final Inbox inbox;
    private final PendingCounts counts;
    private final Supplier<? extends TimerQueue<TimerNode>> timerQueues;
    private final int batchLimit;

    /** The level of the default priority, which is that of tasks. */
    private final Level taskLevel;

    public Dispatch(
            Settings settings,
            LoopClock clock,
            Lifecycle lifecycle,
            Inbox inbox,
            Errors errors,
            Monitor monitor,
            Supplier<? extends TimerQueue<TimerNode>> timerQueues) {
        this.clock = clock;
        this.inbox = inbox;
        this.timerQueues = timerQueues;
        counts = monitor.pending;
        batchLimit = settings.batchLimit;
        backoff = new Backoff(clock, errors);
        levels = new Levels(settings.priorities);
        index = new EventIndex(levels, counts, backoff);
        intake = new Intake(inbox, levels, index, new ChangeIntake(inbox.watchers, false, index, backoff, clock));
        dispatcher = new Dispatcher(clock, lifecycle, inbox.sequence, errors, monitor, index);
        batch = new Batch(levels, dispatcher, clock, settings.batchBudget);
        tracker = inbox.tracker;
        taskLevel = openLevel(settings.defaultPriority());
    }

    // ---- For events.

    /** The thread that first gives an event the priority allocates its level, so the loop never has to. */
    @Override
    public synchronized void openPriority(int priority) {
        if (!levels.isOpen(priority)) {
            openLevel(priority);
        }
    }

    private Level openLevel(int priority) {
        Inbox.Lanes lanes = inbox.open(priority);
        var runQueues = new RunQueues(priority);
        TimerQueue<TimerNode> timerQueue = requireNonNull(timerQueues.get(), "the timer queue");
        var level = new Level(
                runQueues,
                new Timers(timerQueue, runQueues.queue(RunQueues.TIMEOUTS), index, backoff, clock, batchLimit),
                new ChangeIntake(lanes.timers(), true, index, backoff, clock),
                new TaskIntake(lanes.tasks(), runQueues, levels, index, tracker, backoff, batchLimit));
        levels.open(level);
        return level;
    }

    @Override
    public void beforeAdd(CoreEvent event, long deadline, long addOrder) {
        index.beforeAdd(event, deadline, addOrder);
    }

    @Override
    public void afterAdd(CoreEvent event, long before) {
        index.afterAdd(event, before);
    }

    @Override
    public void update(CoreEvent event) {
        index.updateOrRetry(event);
    }

    @Override
    public void activate(CoreEvent event) {
        levels.of(event.priority()).taskIntake.activateOwn(event);
    }

    @Override
    public long cachedTime() {
        return dispatcher.cachedTime();
    }

    @Override
    public void addTask(Runnable task, boolean behindAll) {
        taskLevel.taskIntake.addOwn(task, behindAll);
    }

    // ---- For the loop.

    /** What has been submitted or activated, and has not run. Another thread gets a figure that may be a moment old. */
    public long backlog() {
        return intake.backlog() + levels.waiting();
    }

    /** Whether nothing is pending but daemon events. */
    public boolean nothingPending() {
        return counts.keepingRunning() == 0
                && taskLevel.runQueues.queue(RunQueues.TASKS).isEmpty()
                && intake.isEmpty();
    }

    /** The tasks that have not run, and the submissions that have not been taken in. */
    public long tasksAndSubmissions() {
        return taskLevel.runQueues.queue(RunQueues.TASKS).size() + intake.backlog();
    }

    /** Runs the tasks that have been submitted so far, and nothing else. */
    public void runSubmittedTasks() {
        intake.takeAllChanges(false);
        dispatcher.beginCallbacks(clock.read());
        dispatcher.endCallbacks();
        taskLevel.taskIntake.runSubmitted(dispatcher, false);
    }

    /** Runs every task that a closed base has accepted. It needs no memory. */
    public void runLastTasks() {
        do {
            taskLevel.taskIntake.runSubmitted(dispatcher, true);
        } while (!inbox.trySeal());
    }

    /** Takes out the timers of the default priority that other threads submitted before the close, and shows each. */
    public void drainSubmittedTimers(Consumer<Event> action) {
        Lane lane = inbox.timers;
        for (Object entry = lane.pollOverflow(); entry != null; entry = lane.pollOverflow()) {
            Tracked.leavesLane(entry);
            action.accept((Event) entry);
        }
        for (long end = lane.offered(); lane.taken() < end; ) {
            Object entry = lane.awaitNext();
            lane.takeOut(entry);
            action.accept((Event) entry);
        }
    }

    /** On a closed base nothing counts as pending. */
    public void forgetPending() {
        counts.clear();
    }

    /** Lets go of whatever a closed base has not taken in. */
    public void dropSubmissions() {
        inbox.close();
        index.close();
    }
}
