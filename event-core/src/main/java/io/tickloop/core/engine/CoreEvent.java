package io.tickloop.core.engine;

import static io.tickloop.core.engine.Details.NONE;
import static java.util.Objects.requireNonNull;

import io.tickloop.CommonTimeout;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.MissedTicks;
import io.tickloop.Ready;
import io.tickloop.core.monitor.EventKind;
import io.tickloop.core.support.Handles;
import io.tickloop.core.support.Nanos;
import io.tickloop.core.support.Text;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The users' side of an event. Each call checks its arguments, changes the {@linkplain EventState state word}, and then
 * brings the loop's {@link EventIndex} up to date: directly on the loop's thread, otherwise through the {@link Inbox}.
 */
public abstract class CoreEvent extends IndexedEvent implements Event {
    private static final VarHandle DETAILS = Handles.field(MethodHandles.lookup(), "details", Details.class);
    private static final VarHandle RUNNING = Handles.field(MethodHandles.lookup(), "running", boolean.class);

    /** Replaced only while it is shared. A plain read will do, as the replacement comes before a change of the word. */
    private Details details;

    @SuppressWarnings("unused") // Used through RUNNING.
    private boolean running;

    public CoreEvent(Details details) {
        this.details = details;
    }

    // ---- What the kinds of event differ in.

    public abstract void invoke(Ready ready) throws Exception;

    /** Says what kind of event this is, and what it watches. */
    public abstract String describe();

    /** The {@link Reasons} of a run, given the word that was claimed. */
    public int reasons(long claimed) {
        return (StateWord.has(claimed, StateWord.DUE) ? Reasons.TIMEOUT : 0)
                | (StateWord.has(claimed, StateWord.MANUAL) ? Reasons.MANUAL : 0);
    }

    @Override
    public boolean survivesRun() {
        return details.persistent;
    }

    /** Called by the loop when the callback has thrown, before the error handler. */
    public void callbackFailed() {}

    // ---- Adding.

    @Override
    public final boolean add(Duration delay) {
        return addAfter(Nanos.of(delay), null);
    }

    @Override
    public final boolean add(long delay, TimeUnit unit) {
        return addAfter(unit.toNanos(delay), null);
    }

    @Override
    public final boolean add(CommonTimeout timeout) {
        SharedDuration common = SharedDuration.checked(details.engine, timeout);
        return addAfter(common.nanos(), common);
    }

    private boolean addAfter(long delay, @Nullable SharedDuration common) {
        long period = details.persistent ? checkPeriod(delay) : NONE;
        return add(details.engine.deadlineAfter(delay), period, common);
    }

    @Override
    public final boolean add(Duration first, Duration period) {
        return add(details.engine.deadlineAfter(Nanos.of(first)), checkPeriod(Nanos.of(period)), null);
    }

    @Override
    public final boolean addAt(long deadline) {
        if (details.persistent && !(this instanceof WatcherEvent)) {
            throw new IllegalStateException("A persistent timer needs a period: call addAt(deadline, period)");
        }
        return add(details.engine.clock.fromPublic(deadline), NONE, null);
    }

    @Override
    public final boolean addAt(long deadline, Duration period) {
        return add(details.engine.clock.fromPublic(deadline), checkPeriod(Nanos.of(period)), null);
    }

    private long checkPeriod(long period) {
        if (!details.persistent) {
            throw new IllegalStateException("A one-shot event has no period: call persistent() first");
        }
        if (period <= 0) {
            throw new IllegalArgumentException("The period of a persistent event must be positive, but is "
                    + Duration.ofNanos(period) + ". For a first tick at once, call add(Duration.ZERO, period).");
        }
        return period;
    }

    /** Where all adds with a time meet. */
    boolean add(long deadline, long period, @Nullable SharedDuration common) {
        Engine engine = details.engine;
        engine.checkAccepting();
        // The commonest add. In so few instructions, the processor overlaps its cache miss with that of the next.
        if (common == null
                && details == engine.plainTimer
                && engine.lifecycle.isLoopThread()
                && tryPostpone(deadline)) {
            stamp(engine.sequence.nextOnLoop());
            return true;
        }
        return StateWord.isPending(applyAdd(deadline, period, common));
    }

    /** Carries out an add that has passed its checks, and returns the word from before it. */
    public final long applyAdd(long deadline, long period, @Nullable SharedDuration common) {
        Engine engine = details.engine;
        boolean onLoop = engine.lifecycle.isLoopThread();
        boolean persistent = details.persistent;
        Details plainTimer = common == null ? engine.plainTimer : common.plainTimer();
        if (details.commonDuration != plainTimer.commonDuration) {
            noteCommonDuration(plainTimer);
        }
        long submit = onLoop ? 0 : StateWord.SUBMITTED;
        long before = persistent ? armWithPeriod(deadline, period, submit) : arm(deadline, submit);
        if (onLoop) {
            stamp(engine.sequence.nextOnLoop());
            engine.loopSide().index().added(this, before, deadline);
        } else if (StateWord.isPostponedBy(before, deadline)) {
            stamp(engine.sequence.next());
        } else {
            stamp(
                    StateWord.has(before, StateWord.SUBMITTED)
                            ? engine.sequence.next()
                            : engine.sequence.nextBeforeOffer());
            engine.inbox.submit(this, before);
        }
        return before;
    }

    private void noteCommonDuration(Details plainTimer) {
        Details current = details;
        if (!current.shared || !DETAILS.compareAndSet(this, current, plainTimer)) {
            ownDetails().commonDuration = plainTimer.commonDuration;
        }
    }

    @Override
    final void setPeriod(long period) {
        details.period = period;
    }

    // ---- Cancelling and activating.

    @Override
    public boolean cancel() {
        Engine engine = details.engine;
        boolean onLoop = engine.lifecycle.isLoopThread();
        long before = disarm(onLoop ? 0 : StateWord.SUBMITTED);
        if (!StateWord.isPending(before) || engine.lifecycle.isClosed()) {
            return false;
        }
        if (onLoop) {
            engine.loopSide().index().update(this);
        } else {
            engine.inbox.submit(this, before);
        }
        return true;
    }

    @Override
    public final boolean cancelAndWait() throws InterruptedException {
        return details.engine.lifecycle.isLoopThread() ? cancel() : CancelWaiters.cancelAndWait(this);
    }

    @Override
    public final void activate() {
        Engine engine = details.engine;
        engine.checkAccepting();
        if (!engine.lifecycle.isLoopThread()) {
            Activation.begin(this, engine.inbox::submit);
        } else if (engine.loopSide().lobby().holdsInherited() && details.priority == engine.defaultPriority()) {
            Activation.begin(this, engine.loopSide().lobby()::addOwn);
        } else {
            if (details.activation != null) {
                details.activation = null;
            }
            set(StateWord.MANUAL);
            engine.loopSide().index().activated(this);
        }
    }

    /** Has the loop look at this event again, after a change that the word does not show. */
    public final void resubmit() {
        Engine engine = details.engine;
        if (engine.lifecycle.isClosed()) {
            return;
        }
        if (engine.lifecycle.isLoopThread()) {
            engine.loopSide().index().update(this);
        } else {
            engine.inbox.submit(this, set(StateWord.SUBMITTED));
        }
    }

    // ---- Questions.

    @Override
    public final boolean isPending() {
        return StateWord.isPending(word()) && !details.engine.lifecycle.isClosed();
    }

    public final boolean isAdded() {
        return StateWord.isAdded(word()) && !details.engine.lifecycle.isClosed();
    }

    @Override
    public Duration remaining() {
        long deadline = StateWord.deadline(word());
        if (deadline == StateWord.NOT_ADDED || details.engine.lifecycle.isClosed()) {
            return Duration.ZERO;
        }
        if (deadline == StateWord.REARMING && details.period != NONE) {
            return Duration.ofNanos(details.period);
        }
        return Duration.ofNanos(deadline >= StateWord.NEVER ? Long.MAX_VALUE : details.engine.timeUntil(deadline));
    }

    final boolean isRunning() {
        return (boolean) RUNNING.getAcquire(this);
    }

    /** The claim comes next and publishes this, to exactly those whose cancel is too late. */
    final void beginRun() {
        RUNNING.setOpaque(this, true);
    }

    final void endRun() {
        // Volatile, since a waiter whose cancel found nothing to change has published its details by nothing else.
        CancelWaiters waiters = ((Details) DETAILS.getVolatile(this)).cancelWaiters;
        if (waiters != null) {
            waiters.afterCallback(this);
        }
        RUNNING.setRelease(this, false);
    }

    // ---- Options.

    @Override
    public Event persistent() {
        optionsFor("persistent()").persistent = true;
        return this;
    }

    @Override
    public Event priority(int priority) {
        int count = details.engine.priorities();
        if (priority < 0 || priority >= count) {
            throw new IllegalArgumentException("Priority " + priority + " is outside this base's range of 0 to "
                    + (count - 1) + ". For more, build the base with priorities(count).");
        }
        optionsFor("priority()").priority = priority;
        details.engine.loopSide().active().notePriorityInUse(priority);
        return this;
    }

    @Override
    public Event missedTicks(MissedTicks policy) {
        optionsFor("missedTicks()").missedTicks = requireNonNull(policy, "policy");
        return this;
    }

    @Override
    public Event daemon() {
        optionsFor("daemon()").daemon = true;
        return this;
    }

    public final Details optionsFor(String call) {
        if (isPending()) {
            throw new IllegalStateException(
                    "Cannot call " + call + " on a pending event: call it before the add, or cancel first");
        }
        return ownDetails();
    }

    @Override
    public Event named(String name) {
        ownDetails().name = requireNonNull(name, "name");
        return this;
    }

    @Override
    public final Optional<String> name() {
        return Optional.ofNullable(details.name);
    }

    @Override
    public final EventBase base() {
        return details.engine.base;
    }

    public final Details details() {
        return details;
    }

    /** The details, for writing. */
    final Details ownDetails() {
        while (true) {
            var current = (Details) DETAILS.getVolatile(this);
            if (!current.shared) {
                return current;
            }
            Details own = Details.own(current.engine, EventKind.TIMER);
            own.commonDuration = current.commonDuration;
            DETAILS.compareAndSet(this, current, own);
        }
    }

    @Override
    public final String toString() {
        String name = details.name;
        return name == null ? describe() : Text.quote(name) + " (" + describe() + ")";
    }
}
