package io.tickloop.core.engine;

import static io.tickloop.core.engine.Details.NONE;

import io.tickloop.MissedTicks;
import io.tickloop.Watcher;
import io.tickloop.core.monitor.EventKind;
import org.jspecify.annotations.Nullable;

/**
 * An event that is attached to a source of readiness for as long as it is added.
 *
 * @param <W> the interface that its options return
 */
public abstract class WatcherEvent<W extends Watcher> extends CoreEvent implements Watcher {
    /** The {@link Reasons} behind the word's {@code READY} flag. It belongs to the loop's thread. */
    public int readiness;

    /** Set when the callback throws, if it would throw again at once. The next add clears it. */
    private volatile boolean muted;

    public WatcherEvent(Engine engine, EventKind kind, boolean persistent) {
        super(Details.own(engine, kind));
        details().persistent = persistent;
    }

    public abstract W self();

    /** Attaches the event to its source or detaches it, as {@link #isWatching} now says. Called by the loop. */
    public abstract void syncRegistration();

    /** Throws if the event cannot be added now. */
    public void checkAdd() {}

    /** Throws if this kind of event has no timeouts. */
    public void checkTimeout() {}

    /** Called by the loop just before it claims a run. */
    public void beforeRun() {}

    /** Called by the loop when the deadline has passed. What it triggers now still beats the timeout. */
    public void beforeTimeout(long deadline, long now) {}

    /** Called on the adding thread after each add. */
    public void afterAdd() {}

    public final boolean isWatching() {
        return isAdded() && !muted;
    }

    @Override
    public final boolean add() {
        return watch(StateWord.NEVER, NONE, null);
    }

    @Override
    final boolean add(long deadline, long period, @Nullable SharedDuration common) {
        checkTimeout();
        return watch(deadline, period, common);
    }

    private boolean watch(long deadline, long period, @Nullable SharedDuration common) {
        details().engine.checkAccepting();
        checkAdd();
        boolean wasMuted = muted;
        if (wasMuted) {
            muted = false;
        }
        long before = applyAdd(deadline, period, common);
        if (wasMuted || muted) { // The callback may have thrown just now, and an add that follows must undo that too.
            muted = false;
            resubmit();
        }
        afterAdd();
        return StateWord.isPending(before);
    }

    /** Stops watching, and lets a timeout fire one last time. Called by the loop. */
    public final void mute() {
        if (isAdded()) {
            muted = true;
            keepOnlyTimeout();
            resubmit();
        }
    }

    @Override
    public boolean survivesRun() {
        return super.survivesRun() && !muted;
    }

    @Override
    public int reasons(long claimed) {
        return super.reasons(claimed) | (StateWord.has(claimed, StateWord.READY) ? readiness : 0);
    }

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
