package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.CommonTimeout;
import java.time.Duration;

/** A common timeout. The timer queue knows its list by the duration alone, so nothing is registered. */
record SharedDuration(Duration duration, long nanos, Details plainTimer) implements CommonTimeout {
    static SharedDuration of(Loop loop, Duration duration) {
        long nanos = Nanos.of(duration);
        return new SharedDuration(duration, nanos, Details.shared(loop, Math.max(nanos, Details.NONE)));
    }

    static SharedDuration checked(Loop loop, CommonTimeout timeout) {
        if (requireNonNull(timeout, "timeout") instanceof SharedDuration shared
                && shared.plainTimer.loop.equals(loop)) {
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
