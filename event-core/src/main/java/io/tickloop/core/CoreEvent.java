package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.CommonTimeout;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.MissedTicks;
import io.tickloop.Ready;
import io.tickloop.core.support.Nanos;
import io.tickloop.core.support.Reasons;
import io.tickloop.core.support.StackReserve;
import io.tickloop.core.support.Text;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The users' side of an event. Each call checks its arguments, changes the {@linkplain EventState state word}, and sees
 * to it that the loop follows: at once on the loop's thread, and otherwise through a lane.
 */
abstract class CoreEvent extends EventState implements Event {
    // The notes of the EventIndex, in the narrowest types so that a timer stays at 56 bytes. They need the loop's lock.
    int coarseFiledAt;
    byte countedAs;
    boolean running;

    CoreEvent(Options options) {
        super(options);
    }

    // ---- What the kinds of event differ in.

    abstract void invoke(Ready ready) throws Exception;

    /** Says what kind of event this is, and what it watches. */
    abstract String describe();

    /** Whether a run leaves the event added. */
    boolean survivesRun() {
        return options.persistent;
    }

    /** Called after each cancel, also of an event that was not pending, and never under the lock. */
    void afterCancel() {}

    // ---- The loop's side.

    /** A plain timer on its first way, which is most of what the loop takes in, needs only to be filed and counted. */
    @Override
    final boolean takeIn() {
        long word = word();
        if (Word.has(word, Word.UNSEEN) && options.shared && replace(word, word & ~Word.UNSEEN)) {
            options.index.fileNew(this, word);
            return true;
        }
        // To follow a watcher's cancel may need memory, and the second try then finds no flag.
        if (clear(Word.SUBMITTED | Word.UNSEEN) == 0 && !(this instanceof WatcherEvent)) {
            return false;
        }
        follow();
        return Word.isPending(word());
    }

    @Override
    long wakeBy() {
        return Word.deadline(word());
    }

    @Override
    final void follow() {
        options.index.follow(this);
    }

    @Override
    boolean leaveQueue(Level level, long dueBy) {
        long word = word();
        return Word.isAdded(word) && Word.deadline(word) <= dueBy && order() == addOrder && options.level.equals(level);
    }

    @Override
    final int claim(long now) {
        return claim(now, Word.READY);
    }

    /** Takes the flags that are a reason to run from the place where it was found, beside a timeout. */
    int claim(long now, long anyOfFlags) {
        return options.index.claim(this, now, anyOfFlags);
    }

    @Override
    void perform(int reasons) throws Exception {
        invoke(Reasons.of(reasons));
    }

    @Override
    final void finish() {
        running = false;
        CancelWaiters waiters = options.waiters;
        if (waiters != null) {
            waiters.afterCallback();
        }
    }

    // ---- Adding.

    @Override
    public final boolean add(Duration delay) {
        return addAfter(Nanos.of(delay), options.engine.plainTimer);
    }

    @Override
    public final boolean add(long delay, TimeUnit unit) {
        return addAfter(unit.toNanos(delay), options.engine.plainTimer);
    }

    @Override
    public final boolean add(CommonTimeout timeout) {
        CommonDuration common = CommonDuration.checked(options.engine, timeout);
        return addAfter(common.nanos(), common.plainTimer());
    }

    private boolean addAfter(long delay, Options plain) {
        long period = options.persistent ? checkPeriod(delay) : Options.NONE;
        return add(plain.engine.deadlineAfter(delay), period, plain, true);
    }

    @Override
    public final boolean add(Duration first, Duration period) {
        Engine engine = options.engine;
        return add(engine.deadlineAfter(Nanos.of(first)), checkPeriod(Nanos.of(period)), engine.plainTimer, true);
    }

    @Override
    public final boolean addAt(long deadline) {
        if (options.persistent && !(this instanceof WatcherEvent)) {
            throw new IllegalStateException("A persistent timer needs a period: call addAt(deadline, period)");
        }
        Engine engine = options.engine;
        return add(engine.clock.fromPublic(deadline), Options.NONE, engine.plainTimer, false);
    }

    @Override
    public final boolean addAt(long deadline, Duration period) {
        Engine engine = options.engine;
        return add(engine.clock.fromPublic(deadline), checkPeriod(Nanos.of(period)), engine.plainTimer, false);
    }

    private long checkPeriod(long period) {
        if (!options.persistent) {
            throw new IllegalStateException("A one-shot event has no period: call persistent() first");
        }
        if (period <= 0) {
            throw new IllegalArgumentException("The period of a persistent event must be positive, but is "
                    + Duration.ofNanos(period) + ". For a first tick at once, call add(Duration.ZERO, period).");
        }
        return period;
    }

    /**
     * Where all adds with a time meet.
     *
     * @param plain the options of plain timers with the add's common timeout, or with none
     * @param fromDelay whether the deadline comes from a reading of the clock that the caller has not seen
     */
    @SuppressWarnings("ReferenceEquality")
    boolean add(long deadline, long period, Options plain, boolean fromDelay) {
        Engine engine = plain.engine;
        // The commonest add. In so few instructions, the processor overlaps its cache miss with that of the next.
        if (options == plain
                && plain == engine.plainTimer
                && engine.lifecycle.isLoopThread()
                && !engine.lifecycle.isClosed()
                && tryPostpone(deadline, engine.sequence.nextOnLoop())) {
            return true;
        }
        return applyAdd(checkAdd(), deadline, period, plain, fromDelay);
    }

    /** Throws unless the caller may add, and has the stack to. Returns its lane, or null on the loop's thread. */
    final @Nullable Lane checkAdd() {
        StackReserve.ensure();
        Engine engine = options.engine;
        engine.lifecycle.checkOpen();
        if (engine.lifecycle.isLoopThread()) {
            return null;
        }
        Lane lane = options.lanes().mine();
        engine.limit.check(lane);
        return lane;
    }

    /** Carries out an add that has passed its checks, and returns whether the event was pending. */
    final boolean applyAdd(@Nullable Lane lane, long deadline, long period, Options plain, boolean fromDelay) {
        Engine engine = plain.engine;
        shareDuration(plain);
        if (lane == null) {
            return Word.isPending(engine.levels.index.add(this, deadline, period));
        }
        long position = lane.offered();
        long before = arm(deadline, period, lane);
        addOrder = fromDelay && engine.clock.isSystemClock()
                ? AddSequence.FROM_LANE + lane.numberAdd(position)
                : engine.sequence.next();
        if (Word.has(before, Word.SUBMITTED) || !Word.isPostponedBy(before, deadline)) {
            engine.wakeFor(this, lane);
        }
        engine.confirmAdd(this);
        return Word.isPending(before);
    }

    /**
     * Adds a one-shot timer that no other thread knows of yet, which needs no compare-and-set. It throws as {@link
     * EventBase#schedule} does. The caller has made sure of the stack.
     */
    final void addNew(Engine engine, long deadline) {
        engine.lifecycle.checkTaskAccepted();
        if (engine.lifecycle.isLoopThread()) {
            engine.levels.index.add(this, deadline, Options.NONE);
            return;
        }
        Lane lane = engine.levels.standard.timerLanes.mine();
        addOrder = engine.admitNew(lane);
        engine.offerNew(this, Word.UNSEEN, deadline, lane);
    }

    // ---- Cancelling and activating.

    @Override
    public final boolean cancel() {
        StackReserve.ensure();
        Engine engine = options.engine;
        boolean wasPending = engine.lifecycle.isLoopThread() ? engine.levels.index.cancel(this) : cancelFromOutside();
        afterCancel();
        return wasPending;
    }

    private boolean cancelFromOutside() {
        Engine engine = options.engine;
        long before = disarm();
        if (!Word.isPending(before) || engine.lifecycle.isClosed()) {
            return false;
        }
        if (Word.has(before, Word.UNSEEN)) {
            engine.alarm.wakeForCancel();
        } else {
            resubmit();
        }
        return true;
    }

    /** Has the loop look at this event again, after a change that has been made. It cannot fail. */
    final void resubmit() {
        Engine engine = options.engine;
        if (engine.lifecycle.isLoopThread() || !Word.has(word(), Word.SUBMITTED)) {
            engine.tellLoop(this, options.lanes());
        } else if (this instanceof WatcherEvent) {
            engine.alarm.wake();
        } else {
            engine.alarm.wakeForCancel();
        }
    }

    @Override
    public boolean cancelAndWait() throws InterruptedException {
        StackReserve.ensure();
        return options.engine.lifecycle.isLoopThread() ? cancel() : CancelWaiters.cancelAndWait(this);
    }

    @Override
    public final void activate() {
        StackReserve.ensure();
        Engine engine = options.engine;
        engine.lifecycle.checkOpen();
        if (engine.lifecycle.isLoopThread()) {
            ownOptions();
            if (!tryJoinActivation()) {
                engine.levels.index.activate(this);
            }
            return;
        }
        Lane lane = options.level.taskLane;
        engine.limit.check(lane);
        if (!tryJoinActivation()) {
            synchronized (ownOptions()) {
                if (!tryJoinActivation()) { // A second one would take the first one's place from it.
                    engine.fill(new Activation(this), lane);
                }
            }
            engine.alarm.wake();
        }
        engine.confirmAdd(this);
    }

    // ---- Questions.

    @Override
    final boolean isDroppedByClose() {
        return Word.isPending(word());
    }

    @Override
    public final boolean isPending() {
        return Word.isPending(word()) && !options.engine.lifecycle.isClosed();
    }

    final boolean isAdded() {
        return Word.isAdded(word()) && !options.engine.lifecycle.isClosed();
    }

    @Override
    public Duration remaining() {
        long deadline = Word.deadline(word());
        if (deadline == Word.NOT_ADDED || options.engine.lifecycle.isClosed()) {
            return Duration.ZERO;
        }
        return Duration.ofNanos(deadline >= Word.NEVER ? Long.MAX_VALUE : options.engine.timeUntil(deadline));
    }

    // ---- Options.

    @Override
    public Event persistent() {
        optionsFor("persistent()").persistent = true;
        return this;
    }

    @Override
    public Event priority(int priority) {
        int count = options.engine.priorities;
        if (priority < 0 || priority >= count) {
            throw new IllegalArgumentException("Priority " + priority + " is outside this base's range of 0 to "
                    + (count - 1) + ". For more, build the base with priorities(count).");
        }
        optionsFor("priority()").level = options.engine.levels.open(priority);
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

    private Options optionsFor(String call) {
        checkNotPending(call);
        return ownOptions();
    }

    final void checkNotPending(String call) {
        if (isPending()) {
            throw new IllegalStateException(
                    "Cannot call " + call + " on a pending event: call it before the add, or cancel first");
        }
    }

    @Override
    public Event named(String name) {
        ownOptions().name = requireNonNull(name, "name");
        return this;
    }

    @Override
    public final Optional<String> name() {
        return Optional.ofNullable(options.name);
    }

    @Override
    public final EventBase base() {
        return options.engine.base;
    }

    @Override
    public final String toString() {
        String name = options.name;
        return name == null ? describe() : Text.quote(name) + " (" + describe() + ")";
    }
}
