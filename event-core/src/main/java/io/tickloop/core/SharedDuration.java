package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.CommonTimeout;
import java.time.Duration;

/** A common timeout. The timer queue knows its list by the duration alone, so nothing is registered. */
record SharedDuration(Loop loop, Duration duration, long nanos) implements CommonTimeout {
    static long nanosOn(Loop loop, CommonTimeout timeout) {
        if (requireNonNull(timeout, "timeout") instanceof SharedDuration shared && shared.loop.equals(loop)) {
            return shared.nanos;
        }
        throw new IllegalArgumentException(
                "This common timeout belongs to another base: get one from event.base().commonTimeout(duration)");
    }

    @Override
    public String toString() {
        return "common timeout of " + duration;
    }
}
