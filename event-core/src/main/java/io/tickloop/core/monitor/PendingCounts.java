package io.tickloop.core.monitor;

import java.util.Arrays;

/** Counts the pending events that the loop knows of. Other threads may read the counts, and see them a moment late. */
public final class PendingCounts {
    // How an event is counted. The loop notes it in the event, since its options may change once it is cancelled.
    public static final byte NOT_PENDING = 0;
    public static final byte KEEPS_RUNNING = 1;
    public static final byte DAEMON = 2;

    private final long[] byKind = new long[EventKind.values().length];
    private long keepingRunning;

    /** Moves an event from one way of being counted to another. */
    @SuppressWarnings("EnumOrdinal") // An EnumMap would box the counts.
    public void change(EventKind kind, byte from, byte to) {
        keepingRunning += (to == KEEPS_RUNNING ? 1 : 0) - (from == KEEPS_RUNNING ? 1 : 0);
        byKind[kind.ordinal()] += (to != NOT_PENDING ? 1 : 0) - (from != NOT_PENDING ? 1 : 0);
    }

    /** The pending events that are not daemons. */
    public long keepingRunning() {
        return keepingRunning;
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
    }
}
