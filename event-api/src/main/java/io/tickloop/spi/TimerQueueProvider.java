package io.tickloop.spi;

/** The service that offers a {@link TimerQueue} which stands alone. */
public interface TimerQueueProvider {
    /** {@return the lower-case name by which users ask for it} */
    String name();

    /** {@return its place in the choice, where the highest wins: the wheel has 200 and the heap 100} */
    int rank();

    /**
     * Creates a queue.
     *
     * @param <N> the type of its nodes
     * @return an empty queue
     */
    <N extends TimerNode> TimerQueue<N> create();
}
