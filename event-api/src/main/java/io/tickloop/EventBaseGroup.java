package io.tickloop;

import java.util.List;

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
     * Closes every base, and waits as {@link EventBase#close} does. Tasks that were accepted before the call run before
     * any base closes, so they can still hand work to one another.
     */
    @Override
    void close();
}
