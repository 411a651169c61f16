package io.tickloop.core.event;

import io.tickloop.MissedTicks;
import io.tickloop.Watcher;
import io.tickloop.core.monitor.EventKind;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Reasons;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An event that is attached to a source of readiness for as long as it is added. Its protected methods are what the
 * kinds of watcher differ in.
 *
 * <p>A channel or an idle callback that throws would run and throw again at once. So it <em>rests</em>: it stays
 * pending, but is not watched for a time that doubles while it keeps throwing. Its entry in the timer queue ends the
 * rest.
 *
 * @param <W> the interface that its options return
 */
public abstract class WatcherEvent<W extends Watcher> extends CoreEvent implements Watcher {
    private static final int FIRST_REST = (int) TimeUnit.MILLISECONDS.toNanos(1);
    private static final int LONGEST_REST = (int) TimeUnit.SECONDS.toNanos(1);

    /** Whether the last run threw, and no add has come since. */
    private volatile boolean failing;

    // These belong to the loop's thread.

    /** The {@link Reasons} behind the word's {@code READY} flag. */
    public byte readiness;

    /** How many nanoseconds the last rest took, or zero after a run that did not throw. */
    private int rest;

    private long restEnd = StateWord.NEVER;

    protected WatcherEvent(Engine engine, EventKind kind, boolean persistent) {
        super(Details.forWatcher(engine, kind));
        details().persistent = persistent;
    }

    protected abstract W self();

    // ---- On the thread that adds or cancels.

    /** Throws if this kind of event has no timeouts. */
    protected void checkTimeout() {}

    /** Throws if the event cannot be added now, and gets whatever the add needs and might fail to get. */
    protected void beforeAdd() {}

    /** Called after each add, also one that has failed. */
    protected void afterAdd() {}

    /** Called after each cancel, also of an event that was not pending. */
    protected void afterCancel() {}

    // ---- On the loop's thread.

    /**
     * Attaches the event to its source or detaches it, as {@link #isWatching} now says. If it runs out of memory, it is
     * called again.
     */
    public abstract void syncRegistration();

    /** Called just before the loop claims a run. It must not throw. */
    public void beforeRun() {}

    /** Called when the deadline has passed. It may still find the event ready, and returns false if it cannot tell. */
    public boolean checkBeforeTimeout(long deadline, long now) {
        return true;
    }

    /** Whether a callback that throws would be run again at once. */
    protected boolean restsAfterFailure() {
        return false;
    }

    /** Whether its source should trigger it. */
    public final boolean isWatching() {
        return isAdded() && restsUntil() == StateWord.NEVER;
    }

    /** Forgets whatever readiness waits to run, except for these {@link Reasons}. */
    protected final void keepReadiness(int reasons) {
        readiness = (byte) (readiness & reasons);
        if (readiness == 0 && StateWord.has(word(), StateWord.READY)) {
            clear(StateWord.READY);
        }
    }

    // ---- Adding and cancelling.

    @Override
    public final boolean add() {
        return watch(StateWord.NEVER, Details.NONE, null);
    }

    @Override
    final boolean add(long deadline, long period, @Nullable CommonDuration common) {
        checkTimeout();
        return watch(deadline, period, common);
    }

    private boolean watch(long deadline, long period, @Nullable CommonDuration common) {
        checkAccepting();
        try {
            beforeAdd();
            long before = applyAdd(deadline, period, common);
            if (failing) {
                failing = false;
                resubmit();
            }
            return StateWord.isPending(before);
        } finally {
            try {
                afterAdd();
            } catch (OutOfMemoryError error) {
                resubmit(); // The add stands, and the loop does the rest.
            }
        }
    }

    @Override
    public final boolean applyCancel() {
        boolean wasPending = super.applyCancel();
        try {
            afterCancel();
        } catch (OutOfMemoryError error) {
            resubmit();
        }
        return wasPending;
    }

    // ---- Running and resting.

    @Override
    protected int reasons(long claimed) {
        return super.reasons(claimed) | (StateWord.has(claimed, StateWord.READY) ? readiness : 0);
    }

    @Override
    public final void run(long claimed) throws Exception {
        long rearmedFor = StateWord.deadline(word());
        long addOrder = addOrder();
        try {
            super.run(claimed);
        } catch (Throwable error) {
            if (restsAfterFailure() && isAdded()) {
                callbackFailed(claimed, addOrder == addOrder() ? rearmedFor : StateWord.REARMING);
            }
            throw error;
        }
        if (rest != 0) {
            rest = 0;
            failing = false;
            resubmit();
        }
    }

    /** Takes back the restart of the timeout, which only works if nobody has added the event since. */
    private void callbackFailed(long claimed, long rearmedFor) {
        boolean givesUp = failing && StateWord.has(claimed, StateWord.DUE);
        if (StateWord.isAdded(claimed) && rearmedFor != StateWord.REARMING) {
            replaceDeadline(rearmedFor, givesUp ? StateWord.NOT_ADDED : StateWord.deadline(claimed));
        }
        rest = Math.min(Math.max(2 * rest, FIRST_REST), LONGEST_REST);
        restEnd = LoopClock.after(engine().clock.read(), rest);
        failing = true;
        resubmit();
    }

    /** When its rest is over, or {@link StateWord#NEVER} if it is not resting. */
    public final long restsUntil() {
        return failing ? restEnd : StateWord.NEVER;
    }

    public final void endRestBy(long now) {
        if (restsUntil() <= now) {
            restEnd = StateWord.NEVER;
            syncRegistration();
        }
    }

    /** Whether it keeps throwing and its deadline has passed. Readiness must not put that timeout off. */
    protected final boolean isFailingAndOverdue() {
        return failing && StateWord.deadline(word()) <= engine().clock.read();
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
