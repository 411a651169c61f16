package io.tickloop.spi;

import java.io.IOException;

/**
 * Waits for readiness on behalf of one loop.
 *
 * <p>{@link #wake} is called from any thread. The other methods are called by one thread at a time, though not always
 * the same one, and never from within the {@link Sink}.
 *
 * <p>The loop merges the events of a channel into one {@link Watch}, batches changes, skips needless wake-ups and
 * keeps time. A backend only maps watches onto the system's call.
 *
 * <p>A call that throws {@link OutOfMemoryError} must leave the backend usable, since the loop goes on and repeats it
 * later. No readiness and no closed channel may be lost to it, an edge included. So allocate first, or roll back. The
 * {@code Sink} never throws.
 */
public interface Backend extends AutoCloseable {
    /** The timeout of a wait that has no deadline. */
    long FOREVER = Long.MAX_VALUE;

    /**
     * Starts a watch, or applies what it now wants. It wants at least one thing, and keeps wanting the same until the
     * next call. No two watches at a time have the same channel or the same raw descriptor.
     *
     * <p>An edge-triggered watch that is ready at this call is reported by the next wait. A raw descriptor's number may
     * stand for another file than at the last call.
     *
     * @param watch what to watch
     * @throws java.nio.channels.ClosedChannelException if the channel is closed, unless the next wait reports that
     * @throws IOException if the system refuses. The loop then calls {@link #unwatch}, and the backend stays usable.
     */
    void watch(Watch watch) throws IOException;

    /**
     * Ends a watch: nothing more is reported for it, and once this returns {@code configureBlocking(true)} works on its
     * channel. If the channel is closed, now or later, the descriptor is released no later than by the next {@link
     * #flush} or the start of the next wait. The watch or its channel may be watched again at once. A watch that is not
     * started is ignored.
     *
     * <p>The loop calls this as soon as a channel's last event is cancelled, which may be on the cancelling thread, and
     * for thousands of channels between two waits. So its cost should not depend on the other watches.
     *
     * @param watch what to stop watching
     * @throws IOException if the backend itself has failed
     */
    void unwatch(Watch watch) throws IOException;

    /**
     * Waits until a watch is ready, the timeout has passed, {@link #wake} is called or the thread is interrupted, and
     * reports to the sink.
     *
     * <ul>
     *   <li>It reports <em>every</em> watch that is ready, however many, each once and only for what it wants. The loop
     *       lets a silent one time out.
     *   <li>It reports a watch for as long as it is ready, unless the watch is edge-triggered.
     *   <li>Accepting counts as reading and connecting as writing. A hang-up or an error counts as all that the watch
     *       wants. Until {@code finishConnect}, a level-triggered socket that is reported as writable is not also
     *       reported as readable, unless the connect has failed.
     *   <li>A raw descriptor whose file has no readiness, such as a regular file, is always readable and writable.
     *   <li>It reports a watched channel that was closed to {@link Sink#closed} within a second, so it caps its own
     *       wait while it watches any. That watch never gets the readiness of whatever reuses the descriptor.
     *   <li>It leaves the thread's interrupt flag as it is, and does not wait if it is set.
     *   <li>On a virtual thread it pins no carrier.
     *   <li>It may return early with nothing to report, but not so often that the loop spins: a timeout below the
     *       system's resolution is rounded up.
     * </ul>
     *
     * @param timeoutNanos the longest wait: zero for none, or {@link #FOREVER}
     * @param sink takes the results, on this thread and before this method returns
     * @throws IOException if the backend itself has failed
     */
    void await(long timeoutNanos, Sink sink) throws IOException;

    /**
     * Ends the current wait or, if there is none, the next one. Several wakes may count as one. It never blocks, and is
     * harmless during and after {@link #close}.
     *
     * <p>Its caller may have a full heap and little stack left, so it should not allocate, load a class or link a call,
     * even the first time. A method handle allocates at its first call and at its 128th. If a wake throws all the same,
     * it is called once more. A second failure goes to the calling thread's uncaught-exception handler, and later wakes
     * must still work.
     */
    void wake();

    /**
     * Finishes whatever {@link #unwatch} left to the next wait. Once this returns, the backend has no hold on a channel
     * that it does not watch, so closing that frees its port at once. It uses up neither a wake nor readiness.
     *
     * <p>The loop calls it right after it unwatches a listening or datagram channel, and before it returns to its
     * caller.
     *
     * @throws IOException if the backend itself has failed
     */
    default void flush() throws IOException {}

    /**
     * Ends all watches and frees the backend's descriptors and memory. Watched channels and raw descriptors stay open.
     * A second call does nothing, unless the first threw {@link OutOfMemoryError}: then it finishes the job.
     *
     * @throws IOException if the system reports an error
     */
    @Override
    void close() throws IOException;

    /**
     * Takes the results of a wait. Its methods only take note. They may wait briefly for the loop's own lock, whose
     * other holders do not call the backend during a wait, so they are safe to call with locks held.
     */
    interface Sink {
        /**
         * Reports readiness. At least one of the flags is true.
         *
         * @param watch the watch that is ready
         * @param readable whether it can read or accept
         * @param writable whether it can write or finish connecting
         * @param peerClosed whether the peer has closed its sending side
         */
        void ready(Watch watch, boolean readable, boolean writable, boolean peerClosed);

        /**
         * Reports that a watched channel was closed. The loop calls {@link #unwatch} before it next waits.
         *
         * @param watch the channel's watch
         */
        void closed(Watch watch);
    }
}
