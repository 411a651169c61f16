package io.tickloop.backend.posix;

import io.tickloop.spi.Backend;
import java.io.IOException;
import java.util.List;

/** What sets one native backend apart: how it tells the kernel about descriptors, and waits for them. */
public interface Multiplexer {
    /**
     * Adds a registration, or applies its new events.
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

    /** {@return a copy of the registrations} */
    List<Registration> registrations();

    /**
     * Waits for the registrations and the wake-up descriptor. The kernel may add its timer slack to the timeout.
     *
     * @param timeoutNanos the longest wait: zero for none, or {@link Backend#FOREVER}
     * @return the number of results, the backend's own descriptors included
     * @throws IOException if the call fails
     */
    int poll(long timeoutNanos) throws IOException;

    /**
     * Waits like {@link #poll}, but without the thread's timer slack.
     *
     * @param timeoutNanos the longest wait, which is short but not zero
     * @return the number of results
     * @throws IOException if the call fails
     */
    default int pollPrecisely(long timeoutNanos) throws IOException {
        int usual = TimerSlack.lower();
        try {
            return poll(timeoutNanos);
        } finally {
            TimerSlack.restore(usual);
        }
    }

    /**
     * Reports the results of the last poll.
     *
     * @param count what that poll returned
     * @param sink takes the results
     * @throws IOException if the multiplexer has failed
     */
    void report(int count, Backend.Sink sink) throws IOException;

    /** Opens a multiplexer. */
    @FunctionalInterface
    interface Factory {
        /**
         * Opens a multiplexer with no registrations.
         *
         * @param resources takes all that must be freed, as soon as it exists
         * @param wake the descriptor that must end a poll
         * @return the multiplexer
         * @throws IOException if the system refuses
         */
        Multiplexer open(Resources resources, WakeDescriptor wake) throws IOException;
    }
}
