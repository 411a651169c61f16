package io.tickloop.core.inbox;

/**
 * A timer or a task whose owner has to find it from any thread, even while the loop is stuck in a callback. Until it
 * has been told that the loop has it, {@link Inbox#forEachUntracked} finds it. It has the default priority.
 */
public interface Tracked {
    /** Called by the loop, under the inbox's lock. It must neither throw, nor wait, nor run a user's code. */
    void track();

    /** Tells an entry of a lane at once, if it wants to know. */
    static void leavesLane(Object entry) {
        if (entry instanceof Tracked tracked) {
            tracked.track();
        }
    }
}
