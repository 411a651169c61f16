package io.tickloop.core.event;

import static java.util.Objects.requireNonNull;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.core.inbox.AddSequence;
import io.tickloop.core.inbox.Alarm;
import io.tickloop.core.inbox.Inbox;
import io.tickloop.core.inbox.Lane;
import io.tickloop.core.inbox.Lifecycle;
import io.tickloop.core.support.Errors;
import io.tickloop.core.support.Latch;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Settings;
import io.tickloop.core.support.StackReserve;
import org.jspecify.annotations.Nullable;

/** What the events of one base share. Any thread may use it. */
public final class Engine implements TaskDoor {
    public final String name;
    public final LoopClock clock;
    public final Lifecycle lifecycle;
    public final Errors errors;
    public final int priorities;

    final Inbox inbox;
    final AddSequence sequence;
    final LoopSide loopSide;
    final int defaultPriority;
    public final Details plainTimer;

    private final Alarm alarm;
    private final boolean addsUseCachedTime;

    private volatile @Nullable EventBase base;

    public Engine(
            String name,
            Settings settings,
            LoopClock clock,
            Lifecycle lifecycle,
            Inbox inbox,
            Errors errors,
            LoopSide loopSide) {
        this.name = name;
        this.clock = clock;
        this.lifecycle = lifecycle;
        this.inbox = inbox;
        this.errors = errors;
        this.loopSide = loopSide;
        alarm = inbox.alarm;
        sequence = inbox.sequence;
        priorities = settings.priorities;
        defaultPriority = settings.defaultPriority();
        addsUseCachedTime = settings.cachedTime;
        plainTimer = Details.shared(this, Details.NONE); // Last, since it reads the other fields.
    }

    /** Names the base that has been built around it, before any user has that. */
    public void belongTo(EventBase owner) {
        base = owner;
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
        return lifecycle.isLoopThread() ? loopSide.cachedTime() : clock.read();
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

    void checkTaskAccepted() {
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

    // ---- Events.

    /** Submits an event on which the caller has just set {@code SUBMITTED}, given the word from before. */
    void submit(CoreEvent event, Lane lane, long before) {
        if (!StateWord.has(before, StateWord.SUBMITTED)) {
            inbox.offerWithoutFail(event, lane);
        }
        // Read again: a thread that changed the word before the offer may have woken the loop too soon to find it.
        long word = event.word();
        if (event instanceof WatcherEvent || lane.isPilingUp()) {
            alarm.wake();
        } else if (StateWord.isAdded(word)) {
            alarm.wakeBy(StateWord.deadline(word));
        } else {
            alarm.wakeUnlessNapping(); // To let go of the event, and to return if it was the last.
        }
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
        var event = (CoreEvent) timer;
        if (periodOrZero == Details.NONE) {
            event.addNew(deadline);
        } else {
            checkTaskAccepted();
            event.applyAdd(deadline, periodOrZero, null);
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

    public void wake() {
        alarm.wake();
    }

    /** Asks the loop for one of {@link Lifecycle}'s requests. */
    public void request(int request) {
        StackReserve.ensure();
        lifecycle.request(request);
        alarm.wake();
    }

    @Override
    public EventBase base() {
        return requireNonNull(base);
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
