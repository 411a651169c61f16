package io.tickloop.testkit;

import io.tickloop.EventBase;
import io.tickloop.MonotonicClock;

/**
 * Runs a base on a {@link ManualClock} that jumps to the next deadline whenever the loop would sleep. A day of timers
 * takes milliseconds, and real channels keep working.
 *
 * <pre>{@code
 * var clock = new ManualClock();
 * try (EventBase base = VirtualTime.builder(clock).build()) {
 *     base.schedule(Duration.ofDays(1), task);
 *     base.run();
 * }
 * }</pre>
 *
 * <p>Time does not wait for other threads or processes: a reply that has not arrived when the loop looks is too late
 * for its timeout. With no deadline pending, the loop really sleeps.
 */
public final class VirtualTime {
    private VirtualTime() {}

    /**
     * Starts the settings of a base on virtual time, with whichever backend they choose.
     *
     * @param clock the base's clock and wall clock
     * @return a builder, to set up further
     */
    public static EventBase.Builder builder(ManualClock clock) {
        return EventBase.builder()
                .clock(new Virtual(clock))
                .wallClock(clock.wallClock())
                .wrapBackend(backend -> new JumpingBackend(backend, clock));
    }

    /** Only with the jumping backend is a change of the wall time sure to be noticed without looking each second. */
    private record Virtual(ManualClock clock) implements MonotonicClock {
        @Override
        public long nanoTime() {
            return clock.nanoTime();
        }

        @Override
        public boolean isVirtual() {
            return true;
        }
    }
}
