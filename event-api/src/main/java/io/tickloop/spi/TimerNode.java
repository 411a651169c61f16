package io.tickloop.spi;

/**
 * An entry of a {@link TimerQueue}. Extend it with your payload. The node carries the queue's bookkeeping, so the queue
 * finds it without a search and allocates nothing for it. It is in one queue at most, and only that queue writes to it.
 */
public class TimerNode {
    /** The slot of a node that is in no queue. */
    public static final int NO_SLOT = 0;

    private long order;
    private int slot;

    /** Creates a node that is in no queue. */
    public TimerNode() {}

    /** {@return whether the node is in a queue} */
    public final boolean isQueued() {
        return slot != NO_SLOT;
    }

    /** {@return the order given at the last add, also after the node has left the queue} */
    public final long order() {
        return order;
    }

    /** {@return where its queue keeps it} */
    public final int slot() {
        return slot;
    }

    /**
     * For queues: records the order given to an add.
     *
     * @param order the order among equal deadlines
     */
    public final void setOrder(long order) {
        this.order = order;
    }

    /**
     * For queues: records where the node is kept.
     *
     * @param slot a positive number from a queue that stands alone, a negative one from a {@linkplain
     *     TimerQueueWrapper wrapper}, or {@link #NO_SLOT} when the node leaves
     */
    public final void setSlot(int slot) {
        this.slot = slot;
    }
}
