package io.tickloop;

/**
 * A task that waits for its base to close.
 *
 * @see EventBase#onClose
 */
public interface CloseHook {
    /**
     * Withdraws the task, in constant time and from any thread.
     *
     * @return true if the task will now never run, or false if it has begun or was withdrawn before
     */
    boolean cancel();
}
