package io.tickloop.core.engine;

import io.tickloop.core.monitor.EventKind;
import java.util.Arrays;

/** Counts the pending events that the loop knows of. Other threads may read the counts, and see them a moment late. */
public final class PendingCounts {
    // How an event is counted. The loop notes it in the event, since its options may change once it is cancelled.
    static final byte IDLE = 0;
    private static final byte KEEPS_RUNNING = 1;
    private static final byte DAEMON = 2;

    private final long[] byKind = new long[EventKind.values().length];
    private long keepingRunning;

    @SuppressWarnings("EnumOrdinal") // An EnumMap would box the counts.
    void count(CoreEvent event, long word) {
        Details details = event.details();
        byte was = event.countedAs;
        byte is = !StateWord.isPending(word) ? IDLE : details.daemon ? DAEMON : KEEPS_RUNNING;
        if (is != was) {
            event.countedAs = is;
            keepingRunning += (is == KEEPS_RUNNING ? 1 : 0) - (was == KEEPS_RUNNING ? 1 : 0);
            byKind[details.kind.ordinal()] += (is != IDLE ? 1 : 0) - (was != IDLE ? 1 : 0);
        }
    }

    public long keepingRunning() {
        return keepingRunning;
    }

    @SuppressWarnings("EnumOrdinal")
    public long pending(EventKind kind) {
        return byKind[kind.ordinal()];
    }

    public void clear() {
        Arrays.fill(byKind, 0);
        keepingRunning = 0;
    }
}
