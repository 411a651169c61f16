package io.tickloop.core;

import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.Ready;
import io.tickloop.core.support.Text;

/** A timer that runs a callback. */
final class TimerEvent extends CoreEvent {
    private final Callback<? super Event> callback;

    TimerEvent(Engine engine, Callback<? super Event> callback) {
        super(engine.plainTimer);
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
