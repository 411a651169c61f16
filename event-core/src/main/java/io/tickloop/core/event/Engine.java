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
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Settings;
import io.tickloop.core.support.StackReserve;
import org.jspecify.annotations.Nullable;

/** What the events of one base share. Any thread may use it. */
public final class Engine {
    public final String name;
    public final LoopClock clock;
    public final Lifecycle lifecycle;
    public final Errors errors;
    public final int priorities;

    public final Inbox inbox;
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

    /** Like {@link #execute}, but a callback's task does not pass those of other threads. It reserves no stack. */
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

    public Event schedule(long delay, Runnable task) {
        StackReserve.ensure();
        var timer = new TaskEvent(this, task);
        timer.addNew(deadlineAfter(delay));
        return timer;
    }

    // ---- The rest.

    /** Asks the loop for one of {@link Lifecycle}'s requests. The caller has made sure of the stack. */
    public void request(int request) {
        lifecycle.request(request);
        alarm.wake();
    }

    public EventBase base() {
        return requireNonNull(base);
    }

    /** For diagnostics: the answer may be out of date. */
    public @Nullable Thread loopThread() {
        return lifecycle.loopThread();
    }
}
