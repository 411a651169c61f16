package io.tickloop.core.watchers;

import io.tickloop.Callback;
import io.tickloop.Ready;
import io.tickloop.Watcher;
import io.tickloop.core.event.Engine;
import io.tickloop.core.event.WatcherEvent;
import io.tickloop.core.monitor.EventKind;
import io.tickloop.core.support.Text;
import java.util.Locale;

/** A prepare, check or idle callback. */
public final class HookEvent extends WatcherEvent<Watcher> {
    public enum Phase {
        PREPARE,
        CHECK,
        IDLE
    }

    final Phase phase;

    private final Hooks hooks;
    private final Callback<? super Watcher> callback;

    // Whether it is in its phase's list, and whether it counts as resting. They belong to the loop's thread.
    boolean listed;
    boolean countedAsResting;

    public HookEvent(Engine engine, Hooks hooks, Phase phase, Callback<? super Watcher> callback) {
        super(engine, EventKind.HOOK, true);
        this.hooks = hooks;
        this.phase = phase;
        this.callback = callback;
    }

    @Override
    protected Watcher self() {
        return this;
    }

    boolean isResting() {
        return isAdded() && !isWatching();
    }

    @Override
    protected void checkTimeout() {
        throw new UnsupportedOperationException("A hook has no timeout: call add() with no argument");
    }

    @Override
    public void syncRegistration() {
        hooks.sync(this);
    }

    @Override
    protected boolean restsAfterFailure() {
        return phase == Phase.IDLE;
    }

    @Override
    protected void invoke(Ready ready) throws Exception {
        callback.run(this, ready);
    }

    @Override
    protected String describe() {
        return phase.name().toLowerCase(Locale.ROOT) + " callback of " + Text.origin(callback);
    }
}
