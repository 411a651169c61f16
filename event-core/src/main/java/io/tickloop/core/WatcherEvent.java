package io.tickloop.core;

import static io.tickloop.core.Details.NONE;

import io.tickloop.MissedTicks;
import io.tickloop.Watcher;
import org.jspecify.annotations.Nullable;

/**
 * An event that is attached to a source of readiness for as long as it is added.
 *
 * @param <W> the interface that its options return
 */
abstract class WatcherEvent<W extends Watcher> extends CoreEvent implements Watcher {
    /** The {@link Reasons} behind the word's {@code READY} flag. It belongs to the loop's thread. */
    int readiness;

    /** Set when the callback throws, if it would throw again at once. The next add clears it. */
    private volatile boolean muted;

    WatcherEvent(Loop loop, Kind kind, boolean persistent) {
        super(Details.own(loop, kind));
        details().persistent = persistent;
    }

    abstract W self();

    /** Attaches the event to its source or detaches it, as {@link #isWatching} now says. Called by the loop. */
    abstract void follow();

    /** Throws if the event cannot be added now. */
    void checkAdd() {}

    /** Throws if this kind of event has no timeouts. */
    void checkTimeout() {}

    /** Called on the adding thread after each add. */
    void afterAdd() {}

    final boolean isWatching() {
        return isAdded() && !muted;
    }

    @Override
    public final boolean add() {
        return watch(Word.NEVER, NONE, null);
    }

    @Override
    final boolean add(long deadline, long period, @Nullable SharedDuration common) {
        checkTimeout();
        return watch(deadline, period, common);
    }

    private boolean watch(long deadline, long period, @Nullable SharedDuration common) {
        details().loop.checkAccepting();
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
        return Word.isPending(before);
    }

    /** Stops watching, and lets a timeout fire one last time. Called by the loop. */
    final void mute() {
        if (isAdded()) {
            muted = true;
            keepOnlyTimeout();
            resubmit();
        }
    }

    @Override
    boolean survivesRun() {
        return super.survivesRun() && !muted;
    }

    @Override
    int reasons(long claimed) {
        return super.reasons(claimed) | (Word.has(claimed, Word.READY) ? readiness : 0);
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
