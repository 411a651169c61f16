package io.tickloop.core.event;

import io.tickloop.core.monitor.PendingCounts;

/**
 * The loop's own notes on where it keeps an event. Only the loop's thread touches them. They are in the narrowest
 * types, and two of them share a field, so that a timer stays at 56 bytes.
 */
public abstract class IndexedEvent extends EventState {
    private static final byte NO_QUEUE = -1;

    /** Any deadline fits an int in units of this many bits, which are a quarter of a second. */
    private static final int COARSE_BITS = 28;

    private static final int UNKNOWN = Integer.MAX_VALUE;

    public byte countedAs = PendingCounts.NOT_PENDING;

    /** The priority whose queues have the event, if any have. It may differ from the option for a while. */
    private byte level;

    /** The level's queue in which it waits to run. A manual activation has an index of its own, in the details. */
    private byte runQueue = NO_QUEUE;

    /**
     * While it waits to run, its index in that queue. Otherwise the coarse deadline of its entry in the timer queue.
     */
    private int indexOrDeadline = UNKNOWN;

    public final int level() {
        return Byte.toUnsignedInt(level);
    }

    public final void noteLevel(int priority) {
        level = (byte) priority;
    }

    public final boolean isInRunQueue() {
        return runQueue != NO_QUEUE;
    }

    public final int runQueue() {
        return runQueue;
    }

    public final int runQueueIndex() {
        return indexOrDeadline;
    }

    public final void noteInRunQueue(int queue, int index) {
        runQueue = (byte) queue;
        indexOrDeadline = index;
    }

    public final void noteOutOfRunQueue() {
        runQueue = NO_QUEUE;
        indexOrDeadline = UNKNOWN;
    }

    public final void noteFiledAt(long deadline) {
        if (!isInRunQueue()) {
            indexOrDeadline = (int) (deadline >>> COARSE_BITS);
        }
    }

    /** Whether its entry in the timer queue is known to come out before this deadline, and so may stay where it is. */
    public final boolean isFiledBefore(long deadline) {
        return isQueued() && !isInRunQueue() && indexOrDeadline < (int) (deadline >>> COARSE_BITS);
    }
}
