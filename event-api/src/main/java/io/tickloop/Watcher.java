package io.tickloop;

/**
 * An event that waits for something other than a delay: a channel, a signal, the wall clock or a point in the loop's
 * turn. {@link #add()} waits without limit. The other adds set a timeout too, except on wall-clock timers and hooks,
 * which refuse them.
 */
public interface Watcher extends Event {
    /**
     * Starts watching with no timeout, replacing the deadline and period of any earlier add.
     *
     * @return whether the event was pending
     */
    boolean add();

    @Override
    Watcher persistent();

    @Override
    Watcher priority(int priority);

    @Override
    Watcher missedTicks(MissedTicks policy);

    @Override
    Watcher daemon();

    @Override
    Watcher named(String name);
}
