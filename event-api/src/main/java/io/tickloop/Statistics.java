package io.tickloop;

import java.time.Duration;

/**
 * A snapshot of a base. Totals count from its creation. The figures are read one after the other while the loop goes
 * on, so they may be a moment apart. Events count as pending once the loop has taken them in; until then they are
 * backlog.
 *
 * @see EventBase#statistics
 */
public interface Statistics {
    /** {@return the pending timers, wall-clock ones included} */
    long pendingTimers();

    /** {@return the pending I/O events} */
    long pendingIo();

    /** {@return the pending signal events} */
    long pendingSignals();

    /** {@return the pending prepare, check and idle callbacks} */
    long pendingHooks();

    /** {@return the submissions not yet taken in, and what waits to run, apart from timers that are due} */
    long backlog();

    /** {@return the turns of the loop} */
    long turns();

    /** {@return how often another thread has woken the backend} */
    long wakeUps();

    /** {@return the callbacks and tasks that have begun} */
    long callbacks();

    /** {@return the time that the loop has run outside the backend's wait} */
    Duration busyTime();

    /** {@return the time that the loop has spent in the backend's wait} */
    Duration idleTime();

    /** {@return the callbacks that ran for a timeout} */
    long timeouts();

    /**
     * Counts the timeouts that were at most so late, as {@link #totalLateness} measures it. They are kept in buckets a
     * factor of two apart, so the limit is rounded down to a millisecond times a power of two, such as 250 microseconds
     * or 8 ms, and below a microsecond to zero. From 50 days on it counts all. The difference between two snapshots
     * gives the percentiles of the time between them.
     *
     * @param lateness the limit
     * @return a part of {@link #timeouts}, which never falls as the limit rises
     */
    long timeoutsWithin(Duration lateness);

    /**
     * Tells how late timeouts ran, in sum. From the base's first snapshot on, the loop reads the clock for each of
     * them. Earlier ones count as of the start of their turn, which costs nothing.
     *
     * @return the sum of the times from deadline to callback
     */
    Duration totalLateness();

    /** {@return the longest time from a deadline to its callback} */
    Duration maxLateness();
}
