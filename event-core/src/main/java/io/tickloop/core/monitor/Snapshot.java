package io.tickloop.core.monitor;

import io.tickloop.Statistics;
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
        long timeouts,
        Duration totalLateness,
        Duration maxLateness)
        implements Statistics {}
