package io.tickloop;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Started bases, each on its own thread, for work that needs more than one core. It is thread-safe.
 *
 * @see EventBase.Builder#buildGroup
 */
public interface EventBaseGroup extends AutoCloseable {
    /** {@return each base in turn} */
    EventBase next();

    /**
     * Picks a base by key, so that all work for that key runs on one thread.
     *
     * @param key an object with a stable hash code
     * @return the same base for equal keys
     */
    EventBase forKey(Object key);

    /** {@return all the bases} */
    List<EventBase> bases();

    /**
     * Calls {@link EventBase#closeWhenIdle} on every base. Each closes as soon as it is idle itself, and refuses the
     * other loops as it does any other thread.
     *
     * @param grace how long the bases may go on
     * @return a future that completes when all have closed, and is true if none has dropped anything but daemon events
     * @throws IllegalArgumentException if the grace is negative
     */
    CompletableFuture<Boolean> closeWhenIdle(Duration grace);

    /**
     * Closes every base, and waits as {@link EventBase#close} does. Tasks that were accepted before the call run before
     * any base closes, so they can still hand work to one another.
     */
    @Override
    void close();
}
