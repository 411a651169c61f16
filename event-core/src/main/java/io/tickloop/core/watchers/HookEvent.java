package io.tickloop.core.watchers;

import io.tickloop.Callback;
import io.tickloop.Ready;
import io.tickloop.Watcher;
import io.tickloop.core.engine.Engine;
import io.tickloop.core.engine.WatcherEvent;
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

    public HookEvent(Engine engine, Hooks hooks, Phase phase, Callback<? super Watcher> callback) {
        super(engine, EventKind.HOOK, true);
        this.hooks = hooks;
        this.phase = phase;
        this.callback = callback;
    }

    @Override
    public Watcher self() {
        return this;
    }

    @Override
    public void checkTimeout() {
        throw new UnsupportedOperationException("A hook has no timeout: call add() with no argument");
    }

    @Override
    public void syncRegistration() {
        hooks.syncRegistration(this);
    }

    @Override
    public void invoke(Ready ready) throws Exception {
        callback.run(this, ready);
    }

    @Override
    public void callbackFailed() {
        if (phase == Phase.IDLE) {
            mute();
        }
    }

    @Override
    public String describe() {
        return phase.name().toLowerCase(Locale.ROOT) + " callback of " + Text.origin(callback);
    }
}
