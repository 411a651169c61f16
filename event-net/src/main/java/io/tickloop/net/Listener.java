package io.tickloop.net;

import static java.util.Objects.requireNonNull;

import io.tickloop.EventBase;
import io.tickloop.EventBaseGroup;
import io.tickloop.net.socket.ListeningSocket;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * A listening socket that makes a {@link Connection} of each client. It is thread-safe, and keeps {@link EventBase#run}
 * going until it is closed.
 *
 * <p>If accepting fails, as when the process has no descriptor left or the system refuses to watch the socket, it tells
 * the base's error handler once and tries again every 100 ms. If the supplier of handlers throws, that client is reset
 * and the error handler is told.
 */
public final class Listener implements AutoCloseable {
    private final Acceptor acceptor;

    private Listener(Acceptor acceptor) {
        this.acceptor = acceptor;
    }

    /**
     * Binds an address and serves its clients on one base.
     *
     * @param base the loop
     * @param address an IP address, with port 0 for any free port, or a Unix address; on Linux, a socket file that
     *     nobody listens on is replaced
     * @param options the settings of the listener and its connections
     * @param handlers gives a handler for each connection, on that connection's loop
     * @return a listener that is bound already
     * @throws IOException if the address cannot be bound
     * @throws IllegalStateException if the base is closed
     */
    public static Listener open(
            EventBase base,
            SocketAddress address,
            ConnectionOptions options,
            Supplier<? extends ConnectionHandler> handlers)
            throws IOException {
        return open(base, List.of(requireNonNull(base, "base")), binding(address), options.settings, handlers);
    }

    /**
     * Binds an address and gives its clients to each base of a group in turn.
     *
     * @param group the loops
     * @param address an IP address, with port 0 for any free port, or a Unix address; on Linux, a socket file that
     *     nobody listens on is replaced
     * @param options the settings of the listener and its connections
     * @param handlers gives a handler for each connection, on that connection's loop, and so on several threads
     * @return a listener that is bound already
     * @throws IOException if the address cannot be bound
     * @throws IllegalStateException if a base is closed
     */
    public static Listener open(
            EventBaseGroup group,
            SocketAddress address,
            ConnectionOptions options,
            Supplier<? extends ConnectionHandler> handlers)
            throws IOException {
        return open(group.next(), group.bases(), binding(address), options.settings, handlers);
    }

    /**
     * Serves the clients of a socket that is bound already, such as one from {@link System#inheritedChannel}, on one
     * base.
     *
     * @param base the loop
     * @param channel a socket that the listener takes over and closes; the file of a Unix socket stays
     * @param options the settings of the listener and its connections, of which the backlog is ignored
     * @param handlers gives a handler for each connection, on that connection's loop
     * @return the listener
     * @throws IOException if the socket refuses an option
     * @throws IllegalArgumentException if the channel is closed or not bound
     * @throws IllegalStateException if the base is closed
     */
    public static Listener open(
            EventBase base,
            ServerSocketChannel channel,
            ConnectionOptions options,
            Supplier<? extends ConnectionHandler> handlers)
            throws IOException {
        return open(base, List.of(requireNonNull(base, "base")), adopting(channel), options.settings, handlers);
    }

    /**
     * Gives the clients of a socket that is bound already to each base of a group in turn.
     *
     * @param group the loops
     * @param channel a socket that the listener takes over and closes; the file of a Unix socket stays
     * @param options the settings of the listener and its connections, of which the backlog is ignored
     * @param handlers gives a handler for each connection, on that connection's loop, and so on several threads
     * @return the listener
     * @throws IOException if the socket refuses an option
     * @throws IllegalArgumentException if the channel is closed or not bound
     * @throws IllegalStateException if a base is closed
     */
    public static Listener open(
            EventBaseGroup group,
            ServerSocketChannel channel,
            ConnectionOptions options,
            Supplier<? extends ConnectionHandler> handlers)
            throws IOException {
        return open(group.next(), group.bases(), adopting(channel), options.settings, handlers);
    }

    private interface Opening {
        ListeningSocket open(Settings settings) throws IOException;
    }

    private static Opening binding(SocketAddress address) {
        return settings -> ListeningSocket.bind(address, settings.socketOptions, settings.backlog);
    }

    private static Opening adopting(ServerSocketChannel channel) {
        return settings -> ListeningSocket.adopt(channel, settings.socketOptions);
    }

    private static Listener open(
            EventBase base,
            List<EventBase> bases,
            Opening opening,
            Settings settings,
            Supplier<? extends ConnectionHandler> handlers)
            throws IOException {
        requireNonNull(handlers, "handlers");
        bases.forEach(settings::checkUsableOn);
        ConnectionLoop loop = ConnectionLoop.of(base);
        List<ConnectionLoop> servers = bases.stream().map(ConnectionLoop::of).toList();
        return new Listener(Acceptor.start(loop, servers, opening.open(settings), settings, handlers));
    }

    /** {@return the bound address, with the port that the system chose} */
    public SocketAddress address() {
        return acceptor.socket.address();
    }

    /** {@return a snapshot of the connections that it accepted and that have not closed} */
    public List<Connection> connections() {
        return List.copyOf(acceptor.roster.connections());
    }

    /** {@return its counters} That takes time in proportion to the open connections, and does not wait for a loop. */
    public ListenerStatistics statistics() {
        return acceptor.roster.statistics();
    }

    /**
     * Lists its connections, without waiting for a loop. Each line has the peer, the state, the bytes that are queued
     * and unread, the time since the last progress, and the next deadline. Those that hold bytes come first, and among
     * them those that have been stuck the longest.
     *
     * @return text for people, in no fixed format
     */
    public String dump() {
        return Dump.of(toString(), acceptor.roster.connections());
    }

    /**
     * Stops gracefully: it closes the listener, lets its connections go on for a time, and fails those that are left.
     * One that is closing, with all its output in the kernel, gets no reset.
     * To hurry them, {@linkplain Connection#close close} the {@link #connections} after this call.
     *
     * @param grace how long they may go on
     * @return a future that completes after the last one's {@code onClose}, and that the loop's thread cannot wait for
     * @throws IllegalArgumentException if the time is negative
     */
    public CompletableFuture<Void> stop(Duration grace) {
        if (grace.isNegative()) {
            throw new IllegalArgumentException("The grace must not be negative, but is " + grace);
        }
        return acceptor.stop(grace);
    }

    /**
     * Stops accepting and frees the address, even on an interrupted thread. It deletes a Unix socket's file if it can
     * tell that this is still its own, which on Windows it cannot. Accepted connections go on.
     */
    @Override
    public void close() {
        acceptor.close();
    }

    @Override
    public String toString() {
        return acceptor.toString();
    }
}
