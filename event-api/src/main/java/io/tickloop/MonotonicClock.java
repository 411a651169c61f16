package io.tickloop;

/**
 * The time by which a base's timers run. It is read from any thread. Its origin is arbitrary and it may wrap around. If
 * it steps back, pending timers keep their remaining time.
 */
@FunctionalInterface
public interface MonotonicClock {
    /** {@return the time in nanoseconds} */
    long nanoTime();
}
