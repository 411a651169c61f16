package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.CommonTimeout;
import io.tickloop.core.support.Nanos;
import java.time.Duration;

/** A common timeout. The timer queue knows its list by the duration alone, so nothing is registered. */
record CommonDuration(Duration duration, long nanos, Options plainTimer) implements CommonTimeout {
    static CommonDuration of(Engine engine, Duration duration) {
        long nanos = Nanos.of(duration);
        return new CommonDuration(duration, nanos, Options.shared(engine, Math.max(nanos, Options.NONE)));
    }

    static CommonDuration checked(Engine engine, CommonTimeout timeout) {
        if (requireNonNull(timeout, "timeout") instanceof CommonDuration shared
                && shared.plainTimer.engine.equals(engine)) {
            return shared;
        }
        throw new IllegalArgumentException(
                "This common timeout belongs to another base: get one from event.base().commonTimeout(duration)");
    }

    @Override
    public String toString() {
        return "common timeout of " + duration;
    }
}
