package io.tickloop.netty;

import io.tickloop.MonotonicClock;
import java.util.concurrent.TimeUnit;

/**
 * When the long timeouts of a timer get their events. Nearly all of them guard a request, and are cancelled long before
 * they are due. So those of a {@link TimeoutPage} share one event, its {@link StandIn}, which gives each its own
 * shortly before the first is due. One that is cancelled until then has cost the loop nothing.
 *
 * <p>Only a timer with a base of its own does this. On the user's base each timeout is an event from the start, since
 * that base may be run step by step, have another clock, and have timers with which the timeouts must keep their order.
 */
final class LongTimeouts {
    /** The shortest delay that counts as long. */
    static final long SHORTEST = TimeUnit.SECONDS.toNanos(1);

    /** How long before the first of its timeouts a stand-in is due. */
    static final long LEAD = SHORTEST / 2;

    /** Far beyond the range of a base's clock, yet the difference of two deadlines never overflows. */
    private static final long LONGEST = Long.MAX_VALUE / 2;

    private final MonotonicClock clock;
    private final TimeoutRegistry registry;

    /** Every timeout that is due by this time has an event. It belongs to the loop's thread. */
    private long caughtUpTo;

    /** Takes the base's clock. */
    LongTimeouts(MonotonicClock clock, TimeoutRegistry registry) {
        this.clock = clock;
        this.registry = registry;
        this.caughtUpTo = clock.nanoTime();
    }

    long deadlineAfter(long delay) {
        return clock.nanoTime() + (delay < 0 ? 0 : delay > LONGEST ? LONGEST : delay);
    }

    boolean isPast(long deadline) {
        return clock.nanoTime() - deadline >= 0;
    }

    /**
     * Keeps the order of deadlines when a stall has made a stand-in later than its lead. The events that it adds are
     * then overdue, and wait for the loop's next turn. So all others that are due are added again, and wait with them.
     * That walks all timeouts, and so is done once in a lead at most.
     */
    void catchUpIfLate(long earliest) {
        long now = clock.nanoTime();
        if (now - earliest >= 0 && now - caughtUpTo > 0) {
            for (TimeoutPage page : registry.pages()) {
                page.addEventsUpTo(now + LEAD);
            }
            caughtUpTo = now + LEAD;
        }
    }
}
