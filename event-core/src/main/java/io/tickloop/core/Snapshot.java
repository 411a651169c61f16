package io.tickloop.core;

import io.tickloop.Statistics;
import java.lang.invoke.VarHandle;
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
        implements Statistics {

    static Snapshot of(Loop loop) {
        VarHandle.acquireFence(); // The counters are plain fields, and a caller who polls must not get old reads again.
        Census census = loop.census;
        Monitor monitor = loop.monitor;
        return new Snapshot(
                census.pending(Kind.TIMER),
                census.pending(Kind.IO),
                census.pending(Kind.SIGNAL),
                census.pending(Kind.HOOK),
                (long) loop.inbox.size() + loop.lobby.size() + loop.active.size(),
                monitor.turns,
                loop.alarm.wakeUps(),
                monitor.callbacks,
                Duration.ofNanos(monitor.busy.total(loop.clock)),
                Duration.ofNanos(monitor.idle.total(loop.clock)),
                monitor.timeouts,
                Duration.ofNanos(monitor.totalLateness),
                Duration.ofNanos(monitor.maxLateness));
    }
}
