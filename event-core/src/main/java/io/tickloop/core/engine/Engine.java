package io.tickloop.core.engine;

import static java.util.Objects.requireNonNull;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.Statistics;
import io.tickloop.core.monitor.Monitor;
import io.tickloop.core.support.Errors;
import io.tickloop.core.support.Latch;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Settings;
import io.tickloop.core.support.StackReserve;
import io.tickloop.spi.Backend;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the events of one base point to. Any thread may use it, except for what {@link #loopSide} returns. */
public final class Engine implements TaskDoor {
    public final String name;
    public final LoopClock clock;
    public final Lifecycle lifecycle;
    public final Alarm alarm;
    public final Errors errors;
    public final Monitor monitor;

    final Inbox inbox;
    final AddSequence sequence;
    final Details plainTimer;

    private final EventBase base;
    private final Supplier<? extends TimerQueue<TimerNode>> timerQueues;
    private final int priorities;
    private final boolean addsUseCachedTime;
    private final LoopSide loopSide;

    public Engine(
            EventBase base,
            String name,
            Settings settings,
            Backend backend,
            Supplier<? extends TimerQueue<TimerNode>> timerQueues) {
        this.base = base;
        this.name = name;
        this.timerQueues = timerQueues;
        priorities = settings.priorities;
        addsUseCachedTime = settings.cachedTime;
        clock = new LoopClock(settings.clock);
        lifecycle = new Lifecycle(name);
        alarm = new Alarm(backend);
        errors = new Errors(name, settings.errorHandler);
        monitor = new Monitor(name, clock, settings);
        inbox = new Inbox(alarm, priorities, priorities / 2, settings.submissionLimit);
        sequence = new AddSequence(inbox.timers);
        plainTimer = Details.shared(this, Details.NONE);
        loopSide = new LoopSide(this, settings, newTimerQueue());
    }

    /** The one way to what belongs to the loop's thread. */
    public LoopSide loopSide() {
        return loopSide;
    }

    // ---- Priorities.

    public int priorities() {
        return priorities;
    }

    int defaultPriority() {
        return priorities / 2;
    }

    /** Makes the lanes and the level of a priority when the first event is given it, so the loop never has to. */
    synchronized Inbox.Lanes usePriority(int priority) {
        Inbox.Lanes lanes = inbox.open(priority);
        if (!loopSide.levels.isOpen(priority)) {
            loopSide.levels.open(new Level(priority, lanes, newTimerQueue(), loopSide));
        }
        return lanes;
    }

    private TimerQueue<TimerNode> newTimerQueue() {
        return requireNonNull(timerQueues.get(), "the timer queue");
    }

    // ---- Time.

    public long deadlineAfter(long delay) {
        return LoopClock.after(timeForAdds(), delay);
    }

    long timeUntil(long deadline) {
        return Math.max(0, deadline - timeForAdds());
    }

    private long timeForAdds() {
        return addsUseCachedTime ? now() : clock.read();
    }

    public long now() {
        return lifecycle.isLoopThread() ? loopSide.dispatcher.cachedTime() : clock.read();
    }

    // ---- Tasks.

    public void execute(Runnable task) {
        StackReserve.ensure();
        checkTaskAccepted();
        submit(task, false);
    }

    public void executeUnlimited(Runnable task) {
        StackReserve.ensure();
        lifecycle.checkTaskAccepted();
        submit(task, false);
    }

    @Override
    public void executeInOrder(Runnable task) {
        checkTaskAccepted();
        submit(task, true);
    }

    private void checkTaskAccepted() {
        lifecycle.checkTaskAccepted();
        if (!lifecycle.isLoopThread()) {
            inbox.checkLimit();
        }
    }

    private void submit(Runnable task, boolean behindAll) {
        if (lifecycle.isLoopThread()) {
            loopSide.addTask(task, behindAll);
            return;
        }
        long position = inbox.submit(task);
        if (lifecycle.isClosed() && inbox.takeBack(task, position)) {
            throw lifecycle.rejection();
        }
    }

    /** Has the loop run a short piece of our own code as it takes it in. It is never refused, but dropped at close. */
    public void command(Runnable command) {
        inbox.submitWithoutFail(command, inbox.watchers);
    }

    // ---- Timers that run a task.

    public Event schedule(long delay, Runnable task) {
        StackReserve.ensure();
        Event timer = newTimer(task);
        start(timer, deadlineAfter(delay), Details.NONE);
        return timer;
    }

    @Override
    public Event newTimer(Runnable task) {
        return new TaskEvent(this, task);
    }

    @Override
    public void start(Event timer, long deadline, long periodOrZero) {
        checkTaskAccepted();
        var event = (CoreEvent) timer;
        if (lifecycle.isLoopThread() || periodOrZero != Details.NONE) {
            event.applyAdd(deadline, periodOrZero, null);
        } else {
            inbox.timers.offerSpare();
            event.armNew(deadline);
            event.stamp(sequence.nextBeforeOffer());
            inbox.submit(event, inbox.timers, 0);
        }
    }

    @Override
    public void move(Event timer, long deadline, long period) {
        if (!lifecycle.isClosed()) {
            ((CoreEvent) timer).applyAdd(deadline, period, null);
        }
    }

    @Override
    public void cancel(Event timer) {
        ((CoreEvent) timer).applyCancel();
    }

    // ---- The rest.

    /** Asks the loop for one of {@link Lifecycle}'s requests. */
    public void request(int request) {
        StackReserve.ensure();
        lifecycle.request(request);
        alarm.wake();
    }

    public Statistics statistics() {
        return monitor.snapshot(() -> loopSide.intake.backlog() + loopSide.levels.waiting(), alarm.wakeUps());
    }

    @Override
    public EventBase base() {
        return base;
    }

    @Override
    public LoopClock clock() {
        return clock;
    }

    @Override
    public void checkOpen() {
        lifecycle.checkTaskAccepted();
    }

    @Override
    public void exit() {
        lifecycle.request(Lifecycle.EXIT);
        alarm.wake();
    }

    @Override
    public void reportFailure(Object task, Throwable error) {
        errors.taskFailed(task, error);
    }

    @Override
    public Latch closed() {
        return lifecycle.closed;
    }

    @Override
    public @Nullable Thread loopThread() {
        return lifecycle.loopThread();
    }
}
