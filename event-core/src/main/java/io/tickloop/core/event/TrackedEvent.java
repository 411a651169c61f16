package io.tickloop.core.event;

/**
 * An event whose owner has to find it from any thread, even while the loop is stuck in a callback. It is either in one
 * of the default priority's lanes, as a timer or as a {@link Runnable}, or it has been told that it has left them.
 */
public abstract class TrackedEvent extends CoreEvent {
    protected TrackedEvent(Details details) {
        super(details);
    }

    /** Tells an entry of a lane, if it wants to know. The caller holds the lane's lock, and has yet to remove it. */
    public static void leavesLane(Object entry) {
        if (entry instanceof TrackedEvent event) {
            event.track();
        }
    }

    /** Called each time that it leaves a lane. It must neither throw, nor wait, nor run a user's code. */
    protected abstract void track();
}
