package io.tickloop;

import org.jspecify.annotations.Nullable;

/**
 * Told, on the loop's thread, of each failure that has no caller to throw to.
 *
 * <ul>
 *   <li>A callback or a task threw. The loop goes on, and a persistent timer stays armed. An I/O event or an idle
 *       callback would throw again at once, so it is no longer watched until it is added again. Its timeout, if it has
 *       one, still fires once, for clean-up.
 *   <li>The system refused to watch a descriptor. The event is cancelled.
 *   <li>The backend failed. The base closes.
 * </ul>
 *
 * <p>The default logs through SLF4J or, where that would print nothing, calls the thread's uncaught-exception handler.
 * What a handler throws goes there too.
 */
@FunctionalInterface
public interface ErrorHandler {
    /**
     * Handles a failure.
     *
     * @param event the event concerned, or null for a task or the backend
     * @param error what was thrown
     * @throws Exception anything, which goes to the thread's uncaught-exception handler
     */
    void handle(@Nullable Event event, Throwable error) throws Exception;
}
