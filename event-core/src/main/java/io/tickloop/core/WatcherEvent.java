package io.tickloop.core;

import io.tickloop.MissedTicks;
import io.tickloop.Watcher;
import io.tickloop.core.monitor.EventKind;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Reasons;
import java.util.concurrent.TimeUnit;

/**
 * An event that is attached to a source of readiness for as long as it is added. Its methods are what the
 * kinds of watcher differ in.
 *
 * <p>A channel or an idle callback that throws would run and throw again at once. So it <em>rests</em>: it stays
 * pending, but is not watched for a time that doubles while it keeps throwing. Its entry in the timer queue ends the
 * rest.
 *
 * @param <W> the interface that its options return
 */
abstract class WatcherEvent<W extends Watcher> extends CoreEvent implements Watcher {
    private static final int LONGEST_REST_MILLIS = 1000;
    private static final long BEFORE_ANY_TIME = -1;

    /** Whether the last run threw, and no add has come since. */
    private volatile boolean failing;

    // These belong to the loop's thread, and guests only read them.

    /** The {@link Reasons} behind the word's {@code READY} flag. */
    byte readiness;

    /** How many milliseconds the last rest took, or zero after a run that did not throw. */
    private short rest;

    private long restEnd = Word.NEVER;

    /** The deadline that it had when its present run was claimed. */
    private long claimedDeadline;

    WatcherEvent(Engine engine, EventKind kind, boolean persistent) {
        super(Options.forWatcher(engine, kind));
        options.persistent = persistent;
    }

    abstract W self();

    // ---- On the thread that adds or cancels.

    /** Throws if this kind of event has no timeouts. */
    void checkTimeout() {}

    /** Throws if the event cannot be added now, and gets whatever the add needs and might fail to get. */
    void beforeAdd() {}

    /** Called after each add, also one that has failed. It throws nothing. */
    void afterAdd() {}

    // ---- Under the loop's lock.

    /**
     * Attaches the event to its source or detaches it, as {@link #isWatching} now says. If it runs out of memory, it is
     * called again.
     */
    abstract void syncSource();

    /** Whether a callback that throws would be run again at once. */
    boolean restsAfterFailure() {
        return false;
    }

    /** Whether its source should trigger it. */
    final boolean isWatching() {
        return isAdded() && restsUntil() == Word.NEVER;
    }

    /** Forgets whatever readiness waits to run, except for these {@link Reasons}. */
    final void keepReadiness(int reasons) {
        readiness = (byte) (readiness & reasons);
        if (readiness == 0 && Word.has(word(), Word.READY)) {
            clear(Word.READY);
        }
    }

    // ---- Adding and cancelling.

    @Override
    public final boolean add() {
        return watch(Word.NEVER, Options.NONE, options.engine.plainTimer);
    }

    @Override
    final boolean add(long deadline, long period, Options plain, boolean fromDelay) {
        checkTimeout();
        return watch(deadline, period, plain);
    }

    private boolean watch(long deadline, long period, Options plain) {
        Lane lane = checkAdd();
        try {
            beforeAdd();
            boolean wasPending = applyAdd(lane, deadline, period, plain, false);
            if (failing) {
                failing = false;
                resubmit();
            }
            return wasPending;
        } finally {
            afterAdd();
        }
    }

    /** Its source has to hear of any change at once. */
    @Override
    final long wakeBy() {
        return BEFORE_ANY_TIME;
    }

    // ---- Running and resting.

    @Override
    boolean leaveQueue(Level level, long dueBy) {
        if (restsUntil() <= dueBy) {
            restEnd = Word.NEVER;
            syncSource();
        }
        return super.leaveQueue(level, dueBy);
    }

    /** Takes the word that has been claimed and the {@link Reasons} that any event has, and returns all reasons. */
    int noteClaim(long claimed, int reasons) {
        claimedDeadline = Word.deadline(claimed);
        return reasons | (Word.has(claimed, Word.READY) ? readiness : 0);
    }

    @Override
    final void perform(int reasons) throws Exception {
        long rearmedFor = Word.deadline(word());
        long order = addOrder;
        try {
            super.perform(reasons);
        } catch (Throwable error) {
            if (restsAfterFailure() && isAdded()) {
                boolean givesUp = failing && (reasons & Reasons.TIMEOUT) != 0;
                if (claimedDeadline != Word.NOT_ADDED && order == addOrder) {
                    // Nobody has added it since, so the restart of its timeout can be taken back.
                    replaceDeadline(rearmedFor, givesUp ? Word.NOT_ADDED : claimedDeadline);
                }
                beginRest();
            }
            throw error;
        }
        if (rest != 0) {
            rest = 0;
            failing = false;
            resubmit();
        }
    }

    private void beginRest() {
        rest = (short) Math.min(Math.max(2 * rest, 1), LONGEST_REST_MILLIS);
        restEnd = LoopClock.after(options.engine.clock.read(), TimeUnit.MILLISECONDS.toNanos(rest));
        failing = true;
        resubmit();
    }

    /** When its rest is over, or {@link Word#NEVER} if it is not resting. */
    final long restsUntil() {
        return failing ? restEnd : Word.NEVER;
    }

    /** Whether it keeps throwing and its deadline has passed. Readiness must not put that timeout off. */
    final boolean mustTimeOut() {
        return failing && Word.deadline(word()) <= options.engine.clock.read();
    }

    // ---- Options.

    @Override
    public W persistent() {
        super.persistent();
        return self();
    }

    @Override
    public final W priority(int priority) {
        super.priority(priority);
        return self();
    }

    @Override
    public final W missedTicks(MissedTicks policy) {
        super.missedTicks(policy);
        return self();
    }

    @Override
    public final W daemon() {
        super.daemon();
        return self();
    }

    @Override
    public final W named(String name) {
        super.named(name);
        return self();
    }
}
