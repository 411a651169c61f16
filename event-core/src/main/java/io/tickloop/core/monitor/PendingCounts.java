package io.tickloop.core.monitor;

import java.util.Arrays;

/**
 * Counts the pending events that the loop knows of. It changes under the loop's lock. Other threads may read the counts,
 * and see them a moment late.
 */
public final class PendingCounts {
    // How an event is counted. The loop notes it in the event, since its options may change once it is cancelled.
    public static final byte NOT_PENDING = 0;
    public static final byte KEEPS_RUNNING = 1;
    public static final byte DAEMON = 2;

    /** On top of one of those: an I/O event that has a deadline. */
    public static final byte IO_TIMEOUT = 4;

    private final long[] byKind = new long[EventKind.values().length];
    private long keepingRunning;
    private long ioTimeouts;

    /** Moves an event from one way of being counted to another. */
    @SuppressWarnings("EnumOrdinal") // An EnumMap would box the counts.
    public void change(EventKind kind, byte from, byte to) {
        keepingRunning += (to & KEEPS_RUNNING) - (from & KEEPS_RUNNING);
        ioTimeouts += (to & IO_TIMEOUT) - (from & IO_TIMEOUT);
        byKind[kind.ordinal()] += (to != NOT_PENDING ? 1 : 0) - (from != NOT_PENDING ? 1 : 0);
    }

    /** Counts timers that are no daemons, or with a negative number takes them off. */
    @SuppressWarnings("EnumOrdinal")
    public void addTimers(int count) {
        keepingRunning += count;
        byKind[EventKind.TIMER.ordinal()] += count;
    }

    /** The pending events that are not daemons. */
    public long keepingRunning() {
        return keepingRunning;
    }

    public boolean hasIoTimeouts() {
        return ioTimeouts > 0;
    }

    @SuppressWarnings("EnumOrdinal")
    public long of(EventKind kind) {
        return byKind[kind.ordinal()];
    }

    public long total() {
        return Arrays.stream(byKind).sum();
    }

    public void clear() {
        Arrays.fill(byKind, 0);
        keepingRunning = 0;
        ioTimeouts = 0;
    }
}
