package io.tickloop.backend.posix;

import io.tickloop.spi.Backend;
import java.io.IOException;

/**
 * What sets one native backend apart: how it tells the kernel about descriptors, and waits for them. Only {@link
 * #apply} allocates.
 *
 * <p>Each poll covers the registrations and the wake-up descriptor, and returns a count for {@link #report}. That is
 * zero if nothing but a timeout, the timer or a signal ended it.
 */
public interface Multiplexer {
    /**
     * Adds a registration, or applies its new events. If it throws, one that was not added before is still not added.
     *
     * @param registration what to poll
     * @throws IOException if the system refuses
     */
    void apply(Registration registration) throws IOException;

    /**
     * Stops polling a registration, if it was added.
     *
     * @param registration what to stop polling
     */
    void remove(Registration registration);

    /**
     * Polls without waiting.
     *
     * @return the number of results
     * @throws IOException if the call fails
     */
    int pollNow() throws IOException;

    /**
     * Waits for a short time.
     *
     * @param timeoutNanos the longest wait, which is not zero
     * @param slackNanos how much later it may end
     * @return the number of results
     * @throws IOException if the call fails
     */
    int pollFor(long timeoutNanos, int slackNanos) throws IOException;

    /**
     * Waits with no timeout but the backend's timer.
     *
     * @return the number of results
     * @throws IOException if the call fails
     */
    int pollUntilTimer() throws IOException;

    /**
     * Reports the results of the last poll.
     *
     * @param count what that poll returned
     * @param sink takes the results
     * @throws IOException if the multiplexer has failed
     */
    void report(int count, Backend.Sink sink) throws IOException;

    /** Makes the next poll find all that is ready, edge-triggered or not, because results may have gone unreported. */
    default void rearm() {}

    /** Opens a multiplexer. */
    @FunctionalInterface
    interface Factory {
        /**
         * Opens a multiplexer with no registrations.
         *
         * @param resources takes all that must be freed, as soon as it exists
         * @param wake the descriptor that must end any poll
         * @param timer the descriptor that must end {@link Multiplexer#pollUntilTimer}
         * @return the multiplexer
         * @throws IOException if the system refuses
         */
        Multiplexer open(Resources resources, WakeDescriptor wake, TimerDescriptor timer) throws IOException;
    }
}
