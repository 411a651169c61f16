package io.tickloop;

/** What a persistent event does when the loop is so late that its next tick is already in the past. */
public enum MissedTicks {
    /** Drops the missed ticks, and ticks next one period from now, as libevent does. The default. */
    SKIP,
    /** Ticks once more at once, and counts on from there, as libev does. */
    ONCE,
    /** Runs every missed tick, one a turn, and so keeps to the first schedule. */
    CATCH_UP
}
