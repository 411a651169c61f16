package io.tickloop.core.monitor;

import io.tickloop.Statistics;
import io.tickloop.core.support.Nanos;
import java.time.Duration;

/** A loop's counters at about one moment. */
record Snapshot(
        long pendingTimers,
        long pendingIo,
        long pendingSignals,
        long pendingHooks,
        long backlog,
        long turns,
        long wakeUps,
        long callbacks,
        Duration busyTime,
        Duration idleTime,
        LatenessHistogram lateness,
        Duration totalLateness,
        Duration maxLateness)
        implements Statistics {
    @Override
    public long timeouts() {
        return lateness.within(Long.MAX_VALUE);
    }

    @Override
    public long timeoutsWithin(Duration limit) {
        return lateness.within(Nanos.of(limit));
    }
}
