package io.tickloop.core.event;

import static io.tickloop.core.event.Details.NONE;
import static java.util.Objects.requireNonNull;

import io.tickloop.CommonTimeout;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.MissedTicks;
import io.tickloop.Ready;
import io.tickloop.core.inbox.Lane;
import io.tickloop.core.support.Handles;
import io.tickloop.core.support.Nanos;
import io.tickloop.core.support.Reasons;
import io.tickloop.core.support.StackReserve;
import io.tickloop.core.support.Text;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The users' side of an event. Each call checks its arguments, changes the {@linkplain EventState state word}, and then
 * brings the loop's queues up to date: through {@link LoopSide} on the loop's thread, otherwise through the {@link
 * Inbox}.
 */
public abstract class CoreEvent extends IndexedEvent implements Event {
    private static final VarHandle DETAILS = Handles.field(MethodHandles.lookup(), "details", Details.class);
    private static final VarHandle RUNNING = Handles.field(MethodHandles.lookup(), "running", boolean.class);

    /** Replaced only while it is shared. A plain read will do, as the replacement comes before a change of the word. */
    private Details details;

    @SuppressWarnings("UnusedVariable") // Read through RUNNING.
    private boolean running;

    public CoreEvent(Details details) {
        this.details = details;
    }

    // ---- What the kinds of event differ in.

    protected abstract void invoke(Ready ready) throws Exception;

    /** Says what kind of event this is, and what it watches. */
    protected abstract String describe();

    /** The {@link Reasons} of a run, given the word that was claimed. */
    protected int reasons(long claimed) {
        return (StateWord.has(claimed, StateWord.DUE) ? Reasons.TIMEOUT : 0)
                | (StateWord.has(claimed, StateWord.MANUAL) ? Reasons.MANUAL : 0);
    }

    @Override
    protected boolean survivesRun() {
        return details.persistent;
    }

    /** Runs the callback, given the word that the loop has claimed. */
    public void run(long claimed) throws Exception {
        invoke(Reasons.of(reasons(claimed)));
    }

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
        CommonDuration common = CommonDuration.checked(details.engine, timeout);
        return addAfter(common.nanos(), common);
    }

    private boolean addAfter(long delay, @Nullable CommonDuration common) {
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
    @SuppressWarnings("ReferenceEquality")
    boolean add(long deadline, long period, @Nullable CommonDuration common) {
        Engine engine = details.engine;
        // The commonest add. In so few instructions, the processor overlaps its cache miss with that of the next.
        if (common == null
                && details == engine.plainTimer
                && engine.lifecycle.isLoopThread()
                && !engine.lifecycle.isClosed()
                && tryPostpone(deadline, engine.sequence.nextOnLoop())) {
            return true;
        }
        checkAccepting();
        return StateWord.isPending(applyAdd(deadline, period, common));
    }

    /**
     * Adds a one-shot timer that no other thread knows of yet, which needs no compare-and-set. It throws as {@link
     * EventBase#schedule} does. The caller has made sure of the stack.
     */
    protected final void addNew(long deadline) {
        Engine engine = details.engine;
        engine.checkTaskAccepted();
        if (engine.lifecycle.isLoopThread()) {
            addOnLoop(engine, deadline, NONE);
        } else {
            Lane lane = details.lane;
            lane.flushOverflow();
            armNew(deadline);
            setAddOrder(engine.sequence.nextBeforeOffer());
            engine.submit(this, lane, 0);
        }
    }

    /** Adds a one-shot timer that has details of its own, whatever the limit and however full the heap is. */
    protected final void addWithoutFail(long deadline) {
        Engine engine = details.engine;
        if (engine.lifecycle.isClosed()) {
            return;
        }
        if (engine.lifecycle.isLoopThread()) {
            arm(deadline, 0);
            setAddOrder(engine.sequence.nextOnLoop());
            engine.loopSide.update(this);
        } else {
            long before = arm(deadline, StateWord.SUBMITTED);
            setAddOrder(engine.sequence.next());
            if (!StateWord.isPostponedBy(before, deadline)) {
                engine.submit(this, details.lane, before);
            }
        }
    }

    /** Throws unless the caller may add or activate, and has the stack to. */
    final void checkAccepting() {
        StackReserve.ensure();
        Engine engine = details.engine;
        engine.lifecycle.checkOpen();
        if (!engine.lifecycle.isLoopThread()) {
            engine.inbox.checkLimit();
        }
    }

    /**
     * Carries out an add that has passed its checks, and returns the word from before it. Whatever may run out of
     * memory comes before the word changes.
     */
    final long applyAdd(long deadline, long period, @Nullable CommonDuration common) {
        Engine engine = details.engine;
        Details plainTimer = common == null ? engine.plainTimer : common.plainTimer();
        if (details.commonDuration != plainTimer.commonDuration) {
            noteCommonDuration(plainTimer);
        }
        return engine.lifecycle.isLoopThread()
                ? addOnLoop(engine, deadline, period)
                : addFromOutside(engine, deadline, period);
    }

    private long addOnLoop(Engine engine, long deadline, long period) {

        long addOrder = engine.sequence.nextOnLoop();
        engine.loopSide.beforeAdd(this, deadline, addOrder);
        long before = details.persistent ? armWithPeriod(deadline, period, 0) : arm(deadline, 0);
        setAddOrder(addOrder);
        engine.loopSide.afterAdd(this, before);
        return before;
    }

    private long addFromOutside(Engine engine, long deadline, long period) {
        Lane lane = details.lane;
        lane.flushOverflow();
        long before = details.persistent
                ? armWithPeriod(deadline, period, StateWord.SUBMITTED)
                : arm(deadline, StateWord.SUBMITTED);
        if (StateWord.isPostponedBy(before, deadline)) {
            setAddOrder(engine.sequence.next());
        } else {
            boolean offerCounts = lane == engine.inbox.timers && !StateWord.has(before, StateWord.SUBMITTED);
            setAddOrder(offerCounts ? engine.sequence.nextBeforeOffer() : engine.sequence.next());
            engine.submit(this, lane, before);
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
    final boolean awaitsActivation(long word) {
        return Activation.isAwaitedBy(this, word);
    }

    @Override
    final void setPeriod(long period) {
        details.period = period;
    }

    // ---- Cancelling and activating.

    @Override
    public final boolean cancel() {
        StackReserve.ensure();
        return applyCancel();
    }

    public boolean applyCancel() {
        boolean onLoop = details.engine.lifecycle.isLoopThread();
        if (!onLoop) {
            details.lane.flushOverflow();
        }
        return cancelWithoutFail(onLoop);
    }

    /** Cancels however full the heap is. If even the lane's overflow array is full, it waits for room. */
    protected final boolean cancelWithoutFail(boolean onLoop) {
        Engine engine = details.engine;
        Lane lane = details.lane;
        long before = disarm(onLoop ? 0 : StateWord.SUBMITTED);
        if (!StateWord.isPending(before) || engine.lifecycle.isClosed()) {
            return false;
        }
        if (onLoop) {
            engine.loopSide.update(this);
        } else {
            engine.submit(this, lane, before);
        }
        return true;
    }

    @Override
    public boolean cancelAndWait() throws InterruptedException {
        StackReserve.ensure();
        return details.engine.lifecycle.isLoopThread() ? applyCancel() : CancelWaiters.cancelAndWait(this);
    }

    @Override
    public final void activate() {
        checkAccepting();
        Details own = ownDetails();
        if (tryJoinActivation()) {
            return;
        }
        Engine engine = own.engine;
        if (engine.lifecycle.isLoopThread()) {
            engine.loopSide.activate(this);
        } else {
            Lane lane = engine.inbox.lanesOf(own.priority).tasks();
            lane.flushOverflow();
            var activation = new Activation(this);
            activation.begin();
            engine.inbox.submitWithoutFail(activation, lane);
        }
    }

    /** Throws, before a change that will need {@link #resubmit}, if the stack or the heap has run out. */
    protected final void reserveResubmit() {
        StackReserve.ensure();
        if (!details.engine.lifecycle.isLoopThread()) {
            details.lane.flushOverflow();
        }
    }

    /** Has the loop look at this event again, after a change that the word does not show. It cannot fail. */
    protected final void resubmit() {
        Engine engine = details.engine;
        if (engine.lifecycle.isLoopThread() && !engine.lifecycle.isClosed()) {
            engine.loopSide.update(this);
        } else if (!engine.lifecycle.isClosed()) {
            submitAgain();
        }
    }

    /** Does the same through the inbox, whatever the thread. */
    public final void submitAgain() {
        details.engine.submit(this, details.lane, set(StateWord.SUBMITTED));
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

    /** Set before the claim's CAS, so a thread whose cancel loses to that CAS sees running == true. */
    public final void beginRun() {
        running = true;
    }

    public final void endRun() {
        // An idle event leaves nothing to cancel. Otherwise the read is volatile, since a waiter whose cancel found
        // nothing to change has published its details by nothing else.
        CancelWaiters waiters = word() == 0 ? null : latestDetails().cancelWaiters;
        if (waiters != null) {
            waiters.afterCallback(this);
        }
        VarHandle.releaseFence(); // With the store it is a setRelease, which costs a new JVM far more.
        running = false;
    }

    // ---- Options.

    @Override
    public Event persistent() {
        optionsFor("persistent()").persistent = true;
        return this;
    }

    @Override
    public Event priority(int priority) {
        int count = details.engine.priorities;
        if (priority < 0 || priority >= count) {
            throw new IllegalArgumentException("Priority " + priority + " is outside this base's range of 0 to "
                    + (count - 1) + ". For more, build the base with priorities(count).");
        }
        Details own = optionsFor("priority()");
        own.engine.loopSide.openPriority(priority);
        if (!(this instanceof WatcherEvent)) {
            own.lane = own.engine.inbox.lanesOf(priority).timers();
        }
        VarHandle.releaseFence(); // A loop that sees the priority finds its level, even before any add.
        own.priority = priority;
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

    final Details optionsFor(String call) {
        checkNotPending(call);
        return ownDetails();
    }

    protected final void checkNotPending(String call) {
        if (isPending()) {
            throw new IllegalStateException(
                    "Cannot call " + call + " on a pending event: call it before the add, or cancel first");
        }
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
        return details.engine.base();
    }

    public final Engine engine() {
        return details.engine;
    }

    public final int priority() {
        return details.priority;
    }

    public final boolean isPersistent() {
        return details.persistent;
    }

    public final boolean isDaemon() {
        return details.daemon;
    }

    public final boolean hasReasonToRun() {
        return StateWord.has(word(), StateWord.REASONS);
    }

    public final Details details() {
        return details;
    }

    /** The details, by a volatile read. */
    protected final Details latestDetails() {
        return (Details) DETAILS.getVolatile(this);
    }

    /** The details, for writing. */
    protected final Details ownDetails() {
        while (true) {
            Details current = latestDetails();
            if (!current.shared) {
                return current;
            }
            DETAILS.compareAndSet(this, current, current.unshared());
        }
    }

    @Override
    public String toString() {
        String name = details.name;
        return name == null ? describe() : Text.quote(name) + " (" + describe() + ")";
    }
}
