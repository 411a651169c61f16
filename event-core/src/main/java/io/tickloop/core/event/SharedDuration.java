package io.tickloop.core.event;

import static java.util.Objects.requireNonNull;

import io.tickloop.CommonTimeout;
import io.tickloop.core.support.Nanos;
import java.time.Duration;

/** A common timeout. The timer queue knows its list by the duration alone, so nothing is registered. */
public record SharedDuration(Duration duration, long nanos, Details plainTimer) implements CommonTimeout {
    public static SharedDuration of(Engine engine, Duration duration) {
        long nanos = Nanos.of(duration);
        return new SharedDuration(duration, nanos, Details.shared(engine, Math.max(nanos, Details.NONE)));
    }

    static SharedDuration checked(Engine engine, CommonTimeout timeout) {
        if (requireNonNull(timeout, "timeout") instanceof SharedDuration shared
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
