package io.tickloop.spi;

/**
 * The service that offers a {@link TimerQueue} which keeps some nodes itself and leaves the rest to another. A base
 * uses one wrapper at most, since a wrapper knows its own nodes by their negative {@linkplain TimerNode#slot slots}.
 */
public interface TimerQueueWrapper {
    /** {@return its place in the choice, where the highest wins: {@code timer-common} has 100} */
    int rank();

    /**
     * Creates a queue around another.
     *
     * @param <N> the type of its nodes
     * @param general an empty queue that stands alone, which now belongs to the result
     * @return an empty queue
     */
    <N extends TimerNode> TimerQueue<N> wrap(TimerQueue<TimerNode> general);
}
