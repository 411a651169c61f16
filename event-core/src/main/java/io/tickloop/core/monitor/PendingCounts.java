package io.tickloop.core.monitor;

import io.tickloop.core.support.Padded;

/**
 * Counts the pending events that the loop knows of. It changes under the loop's lock. Other threads may read the
 * counts, and see them a moment late.
 */
public final class PendingCounts extends Padded {
    // How an event is counted. The loop notes it in the event, since its options may change once it is cancelled.
    public static final byte NOT_PENDING = 0;
    public static final byte KEEPS_RUNNING = 1;
    public static final byte DAEMON = 2;

    /** On top of one of those: an I/O event that has a deadline. */
    public static final byte IO_TIMEOUT = 4;

    long timers;
    long channels;
    long signals;
    long hooks;
    private long keepingRunning;
    private long ioTimeouts;

    /** With {@link Padded}, it gives the numbers above their own cache lines. */
    @SuppressWarnings("UnusedVariable")
    private long pad1, pad2, pad3, pad4, pad5, pad6, pad7;

    /** Moves an event from one way of being counted to another. */
    public void change(EventKind kind, byte from, byte to) {
        keepingRunning += (to & KEEPS_RUNNING) - (from & KEEPS_RUNNING);
        ioTimeouts += (to & IO_TIMEOUT) - (from & IO_TIMEOUT);
        int change = (to != NOT_PENDING ? 1 : 0) - (from != NOT_PENDING ? 1 : 0);
        if (kind == EventKind.TIMER) {
            timers += change;
        } else if (kind == EventKind.IO) {
            channels += change;
        } else if (kind == EventKind.SIGNAL) {
            signals += change;
        } else {
            hooks += change;
        }
    }

    /** Counts timers that are no daemons, or with a negative number takes them off. */
    public void addTimers(int count) {
        keepingRunning += count;
        timers += count;
    }

    /** The pending events that are not daemons. */
    public long keepingRunning() {
        return keepingRunning;
    }

    public boolean hasIoTimeouts() {
        return ioTimeouts > 0;
    }

    public long timers() {
        return timers;
    }

    public long total() {
        return timers + channels + signals + hooks;
    }

    public void clear() {
        timers = 0;
        channels = 0;
        signals = 0;
        hooks = 0;
        keepingRunning = 0;
        ioTimeouts = 0;
    }
}
