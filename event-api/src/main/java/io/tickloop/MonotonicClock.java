package io.tickloop;

/**
 * The time by which a base's timers run. It is read from any thread. Its origin is arbitrary and it may wrap around. If
 * it steps back, pending timers keep their remaining time.
 */
@FunctionalInterface
public interface MonotonicClock {
    /** {@return the time in nanoseconds} */
    long nanoTime();

    /**
     * Tells whether this time is simulated, together with the base's wall clock. A loop looks at a real wall clock
     * every second, in case it has been set. On a virtual clock it does not, so whoever sets it has to end the loop's
     * wait.
     *
     * @return false by default
     */
    default boolean isVirtual() {
        return false;
    }
}
