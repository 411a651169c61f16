package io.tickloop.core.event;

import static java.util.Objects.requireNonNull;

import io.tickloop.CommonTimeout;
import io.tickloop.core.support.Nanos;
import java.time.Duration;

/** A common timeout. The timer queue knows its list by the duration alone, so nothing is registered. */
public record CommonDuration(Duration duration, long nanos, Details plainTimer) implements CommonTimeout {
    public static CommonDuration of(Engine engine, Duration duration) {
        long nanos = Nanos.of(duration);
        return new CommonDuration(duration, nanos, Details.shared(engine, Math.max(nanos, Details.NONE)));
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
