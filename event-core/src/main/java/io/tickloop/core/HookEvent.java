package io.tickloop.core;

import io.tickloop.Callback;
import io.tickloop.Ready;
import io.tickloop.Watcher;
import io.tickloop.core.monitor.EventKind;
import io.tickloop.core.support.Text;
import java.util.Locale;

/** A prepare, check or idle callback. */
final class HookEvent extends WatcherEvent<Watcher> {
    enum Phase {
        PREPARE,
        CHECK,
        IDLE
    }

    final Phase phase;

    private final Hooks hooks;
    private final Callback<? super Watcher> callback;

    // Whether it is in its phase's list, and whether it counts as resting. They need the loop's lock.
    boolean listed;
    boolean countedAsResting;

    HookEvent(Engine engine, Hooks hooks, Phase phase, Callback<? super Watcher> callback) {
        super(engine, EventKind.HOOK, true);
        this.hooks = hooks;
        this.phase = phase;
        this.callback = callback;
    }

    @Override
    Watcher self() {
        return this;
    }

    boolean isResting() {
        return isAdded() && !isWatching();
    }

    @Override
    void checkTimeout() {
        throw new UnsupportedOperationException("A hook has no timeout: call add() with no argument");
    }

    @Override
    void syncSource() {
        hooks.sync(this);
    }

    @Override
    boolean restsAfterFailure() {
        return phase == Phase.IDLE;
    }

    @Override
    void invoke(Ready ready) throws Exception {
        callback.run(this, ready);
    }

    @Override
    String describe() {
        return phase.name().toLowerCase(Locale.ROOT) + " callback of " + Text.origin(callback);
    }
}
