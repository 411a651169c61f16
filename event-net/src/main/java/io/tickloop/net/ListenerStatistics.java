package io.tickloop.net;

/**
 * A snapshot of a listener. Totals count from its opening. Each connection that it has accepted is open, has closed in
 * order, or has failed in one way. Bytes are counted before encryption.
 *
 * @see Listener#statistics
 */
public interface ListenerStatistics {
    /** The kinds of cause with which a connection can fail. */
    enum Failure {
        /** The peer or the network: a reset, or a TLS stream that was cut or damaged. */
        RESET,
        /** One of the timeouts, or the end of the grace of {@link Listener#stop}. */
        TIMEOUT,
        /** {@code maxUnreadInput}, {@code maxQueuedOutput} or the budget. */
        LIMIT,
        /** A TLS handshake that did not succeed, other than by its timeout. */
        HANDSHAKE,
        /** The handler or its supplier threw, a stage that it wrote failed, or a file was too short or unreadable. */
        HANDLER,
        /** An {@link Connection#abort}, the base's close, or a failure at the other end of a pipe. */
        OTHER
    }

    /** {@return the connections that it has accepted} */
    long accepted();

    /** {@return those that have not closed} */
    long open();

    /** {@return those that have closed cleanly, even if input was left unread} */
    long closedInOrder();

    /**
     * Counts failures.
     *
     * @param kind the kind of cause
     * @return the connections that have closed with such a cause
     */
    long failures(Failure kind);

    /** {@return the bytes that all its connections have received} */
    long bytesReceived();

    /** {@return the bytes that they have sent} */
    long bytesSent();

    /** {@return the unread input and queued output that they hold now} */
    long bytesBuffered();
}
