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

    /** The level's queue in which it waits to run. A manual activation has a place of its own, in the details. */
    private byte runQueue = NO_QUEUE;

    /** While it waits to run, its place in that queue. Otherwise the coarse deadline under which it is filed. */
    private int place = UNKNOWN;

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

    public final int placeInRunQueue() {
        return place;
    }

    public final void noteInRunQueue(int queue, int placeInQueue) {
        runQueue = (byte) queue;
        place = placeInQueue;
    }

    public final void noteOutOfRunQueue() {
        runQueue = NO_QUEUE;
        place = UNKNOWN;
    }

    public final void noteFiledAt(long deadline) {
        if (!isInRunQueue()) {
            place = (int) (deadline >>> COARSE_BITS);
        }
    }

    /** Whether its entry in the timer queue is known to come out before this deadline, and so may stay where it is. */
    public final boolean isFiledBefore(long deadline) {
        return isQueued() && !isInRunQueue() && place < (int) (deadline >>> COARSE_BITS);
    }
}
