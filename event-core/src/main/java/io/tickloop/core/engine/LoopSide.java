package io.tickloop.core.engine;

import io.tickloop.Event;
import io.tickloop.core.monitor.PendingCounts;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Settings;
import io.tickloop.core.support.Shortage;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.util.function.Consumer;

/**
 * The parts of an {@link Engine} that only the thread which owns the loop may touch. {@link Intake} takes in what other
 * threads have submitted, {@link EventIndex} puts each event where its state word says, in the {@link Levels}, and
 * {@link Batch} has the {@link Dispatcher} run what waits there.
 */
public final class LoopSide {
    public final Shortage shortage;
    public final Levels levels;
    public final EventIndex index;
    public final Intake intake;
    public final Dispatcher dispatcher;
    public final Batch batch;

    final LoopClock clock;
    final int batchLimit;

    private final Inbox inbox;
    private final PendingCounts counts;

    /** The level of the default priority, which is that of tasks. */
    private final Level taskLevel;

    LoopSide(Engine engine, Settings settings, TimerQueue<TimerNode> timerQueue) {
        clock = engine.clock;
        batchLimit = settings.batchLimit;
        inbox = engine.inbox;
        counts = engine.monitor.pending;
        shortage = new Shortage(clock, engine.errors);
        levels = new Levels(settings.priorities);
        index = new EventIndex(levels, counts, shortage);
        intake = new Intake(inbox, this);
        dispatcher = new Dispatcher(engine, index);
        batch = new Batch(levels, dispatcher, clock, settings.batchBudget);
        taskLevel = new Level(engine.defaultPriority(), inbox.lanesOf(engine.defaultPriority()), timerQueue, this);
        levels.open(taskLevel);
    }

    void addTask(Runnable task, boolean behindAll) {
        taskLevel.taskIntake.addOwn(task, behindAll);
    }

    /** Whether nothing is pending but daemon events. */
    public boolean nothingPending() {
        return counts.keepingRunning() == 0 && taskLevel.queue(Level.TASKS).isEmpty() && intake.isEmpty();
    }

    /** The tasks that have not run, and the submissions that have not been taken in. */
    public long tasksAndSubmissions() {
        return taskLevel.queue(Level.TASKS).size() + intake.backlog();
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
        for (Object entry = lane.pollSpare(); entry != null; entry = lane.pollSpare()) {
            action.accept((Event) entry);
        }
        for (long end = lane.offered(); lane.taken() < end; ) {
            action.accept((Event) lane.awaitNext());
        }
    }

    /** Lets go of whatever a closed base has not taken in. */
    public void dropSubmissions() {
        inbox.close();
        index.close();
    }
}
