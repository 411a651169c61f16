package io.tickloop.net;

import org.jspecify.annotations.Nullable;

/**
 * Told what happens to a connection. Its methods run on the loop's thread, and never from inside a call on a
 * connection. What one throws goes to the base's error handler, and closes that connection alone, as the cause.
 */
@FunctionalInterface
public interface ConnectionHandler {
    /**
     * Runs first, once the connection is established and any TLS handshake is done.
     *
     * @param connection the connection
     * @throws Exception anything, which closes the connection
     */
    default void onOpen(Connection connection) throws Exception {}

    /**
     * Runs when the handshake that {@link Connection#startTls} began is done, before any data that follows it.
     *
     * @param connection the connection
     * @throws Exception anything, which closes the connection
     */
    default void onSecure(Connection connection) throws Exception {}

    /**
     * Runs when new bytes are in {@link Connection#input}. What it leaves there stays, and is offered again with the
     * next bytes, when a pause ends, and when full output has drained.
     *
     * @param connection the connection
     * @throws Exception anything, which closes the connection
     */
    void onData(Connection connection) throws Exception;

    /**
     * Runs after all data, when the peer has ended its stream. Writing can go on.
     *
     * <p>By default the connection closes once no pipe feeds it any more, and {@link #onWritable} has no more to write:
     * at once if it is writable, and else when that method returns and leaves it so. If input is still unread then, it
     * closes cleanly all the same, but with a cause that counts those bytes.
     *
     * @param connection the connection
     * @throws Exception anything, which closes the connection
     */
    default void onEnd(Connection connection) throws Exception {
        ((SocketConnection) connection).closeWhenDone();
    }

    /**
     * Runs when queued output, having reached the high mark, has fallen to the low one.
     *
     * @param connection the connection
     * @throws Exception anything, which closes the connection
     */
    default void onWritable(Connection connection) throws Exception {}

    /**
     * Runs exactly once and last, also if the connection never opened. If the base is closing, it runs on the closing
     * thread.
     *
     * <p>By default it passes the failure of an outgoing connection to the base's error handler. It does so for an
     * accepted one only if that is the server's own doing: an exceeded limit on memory, a missing key, a stage that
     * failed or a file that was short or unreadable. After the first of a kind, each loop reports one summary a minute.
     * It ignores an {@link Connection#abort}, the closing of the base and input that was left unread.
     *
     * @param connection the connection
     * @param cause null after an orderly close, in which all that was written reached the kernel
     * @throws Exception anything, which goes to the base's error handler
     */
    default void onClose(Connection connection, @Nullable Throwable cause) throws Exception {
        if (cause != null && connection instanceof SocketConnection ours) {
            ours.reportUnhandled(cause);
        }
    }
}
