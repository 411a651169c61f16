package io.tickloop.core.event;

/**
 * All that events need of the structures that the loop's thread owns. Only that thread may call it, except for {@link
 * #openPriority}.
 */
public interface LoopSide {
    /** Makes the lanes and queues of a priority, unless it has them. Any thread may call it. */
    void openPriority(int priority);

    /** The first half of an add, before the state word changes. It may run out of memory, and then changes nothing. */
    void beforeAdd(CoreEvent event, long deadline, long addOrder);

    /** The second half, given the word from before the add. It cannot fail. */
    void afterAdd(CoreEvent event, long before);

    /** Catches up with any other change of the event: now or, if memory is short, in a later turn. */
    void update(CoreEvent event);

    /** Activates an event, or throws and changes nothing. */
    void activate(CoreEvent event);

    /** Queues a task behind those that this thread has submitted or, if asked, behind those of all threads. */
    void addTask(Runnable task, boolean behindAll);

    /** The time at which the turn's callbacks began, or a fresh reading outside them. */
    long cachedTime();
}
