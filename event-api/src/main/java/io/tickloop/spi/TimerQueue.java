package io.tickloop.spi;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds nodes until their deadlines, and gives them back by deadline, equal deadlines by order. It is not thread-safe.
 * A base uses it from one thread at a time, under a lock, and that is not always the loop's thread.
 *
 * <p>A queue owns no clock and works without a loop. Times and orders are any {@code long} values, compared as signed
 * numbers with no wrap-around: subtract an origin from {@link System#nanoTime}. A queue keeps no reference to a node
 * that has left it.
 *
 * <p>When memory runs out, an add should throw before it changes anything, and a call that takes a node out or only
 * reads should not throw at all. Tickloop's own queues keep to that. A loop can lose a timer in one that does not.
 *
 * @param <N> the type of its nodes
 */
public interface TimerQueue<N extends TimerNode> {
    /** The next deadline of an empty queue. */
    long NEVER = Long.MAX_VALUE;

    /**
     * Adds a node, or moves it if it is in this queue already.
     *
     * @param node the node
     * @param deadline when it is due, which may be before the time of an earlier poll
     * @param order its place among equal deadlines, lowest first. Orders need not arrive in sequence.
     */
    void add(N node, long deadline, long order);

    /**
     * Adds or moves a node whose delay many others share. That may change the cost, but never the behaviour.
     *
     * @param node the node
     * @param deadline as for {@link #add}
     * @param order as for {@link #add}
     * @param duration the shared delay, which only names the group
     */
    default void addCommon(N node, long deadline, long order, long duration) {
        add(node, deadline, order);
    }

    /**
     * Removes a node.
     *
     * @param node a node that is in this queue or in none
     * @return whether it was in the queue
     */
    boolean remove(N node);

    /**
     * Does a small part of whatever long work lies before the next poll, such as sorting a million nodes that have come
     * due together. A caller who must not pause calls this before each poll, and polls only if it returns true. Any
     * other caller may ignore it: the poll then does all the work itself.
     *
     * <p>While nothing is due, it may also do such work ahead of time, and return false until that is done. It changes
     * neither the nodes nor their order, and any other call may come between two steps.
     *
     * @param now the time of that poll
     * @return whether that poll will be quick. If not, call again: each call makes progress.
     */
    default boolean prepare(long now) {
        return true;
    }

    /**
     * Removes the first node, if it is due.
     *
     * @param now the time, which may be before that of an earlier poll
     * @return the first node if its deadline is {@code now} or earlier, otherwise null
     */
    @Nullable
    N poll(long now);

    /**
     * Tells how long nothing is due. The result may be earlier than the first deadline, but is never later. After a
     * poll that found nothing it is later than that poll's time, and a caller who polls at each result reaches the
     * first node in a few steps, however far away it is. A large queue may be early on purpose, to {@link #prepare} in
     * good time.
     *
     * @return a lower bound of the first deadline, or {@link #NEVER} if the queue is empty
     */
    long nextDeadline();

    /** {@return the number of nodes} */
    int size();

    /**
     * Shows each node once, in no particular order.
     *
     * @param action takes each node, and must not change the queue
     */
    void forEach(Consumer<? super N> action);
}
