package io.tickloop.core;

import io.tickloop.Callback;
import io.tickloop.Ready;
import io.tickloop.Watcher;
import java.util.Locale;

/** A prepare, check or idle callback. */
final class HookEvent extends WatcherEvent<Watcher> {
    enum Phase {
        PREPARE,
        CHECK,
        IDLE
    }

    final Phase phase;
    private final Callback<? super Watcher> callback;

    HookEvent(Loop loop, Phase phase, Callback<? super Watcher> callback) {
        super(loop, Kind.HOOK, true);
        this.phase = phase;
        this.callback = callback;
    }

    @Override
    Watcher self() {
        return this;
    }

    @Override
    void checkTimeout() {
        throw new UnsupportedOperationException("A hook has no timeout: call add() with no argument");
    }

    @Override
    void follow() {
        details().loop.hooks.follow(this);
    }

    @Override
    void invoke(Ready ready) throws Exception {
        callback.run(this, ready);
    }

    @Override
    void callbackFailed() {
        if (phase == Phase.IDLE) {
            mute();
        }
    }

    @Override
    String describe() {
        return phase.name().toLowerCase(Locale.ROOT) + " callback of " + Text.origin(callback);
    }
}
