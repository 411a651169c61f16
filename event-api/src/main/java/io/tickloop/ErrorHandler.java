package io.tickloop;

import org.jspecify.annotations.Nullable;

/**
 * Told, on the loop's thread, of each failure that has no caller to throw to.
 *
 * <ul>
 *   <li>A callback or a task threw. The loop goes on, and a persistent event stays pending. An I/O event or an idle
 *       callback would throw again at once, so it rests for 1 ms, doubling to a second while it keeps throwing. A run
 *       that throws does not restart the event's timeout, which then fires even if the channel is ready. If that run
 *       throws too, the event ends.
 *   <li>A periodic task of an executor threw. It runs no more.
 *   <li>An executor's workers refused a task that had come due. A periodic one is tried again at its next time,
 *       unless they have been shut down.
 *   <li>The loop itself ran out of memory. It keeps what it has, and tries again.
 *   <li>The system refused to watch a descriptor. The event is cancelled.
 *   <li>The backend failed. The base closes.
 * </ul>
 *
 * <p>The default logs through SLF4J or, where that would print nothing, calls the thread's uncaught-exception handler.
 * What a handler throws goes there too. A task that fails on an executor's workers is reported on the worker's own
 * thread if the base has closed, or the heap is full.
 */
@FunctionalInterface
public interface ErrorHandler {
    /**
     * Handles a failure.
     *
     * @param event the event concerned, or null for a task, the backend or the loop
     * @param error what was thrown
     * @throws Exception anything, which goes to the thread's uncaught-exception handler
     */
    void handle(@Nullable Event event, Throwable error) throws Exception;
}
