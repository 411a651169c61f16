package io.tickloop.core;

import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.Ready;

/** A timer that runs a callback. */
final class TimerEvent extends CoreEvent {
    private final Callback<? super Event> callback;

    TimerEvent(Loop loop, Callback<? super Event> callback) {
        super(loop.plainTimer);
        this.callback = callback;
    }

    @Override
    void invoke(Ready ready) throws Exception {
        callback.run(this, ready);
    }

    @Override
    String describe() {
        return "timer of " + Text.origin(callback);
    }
}
