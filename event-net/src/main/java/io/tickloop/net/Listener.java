package io.tickloop.net;

import static java.util.Objects.requireNonNull;

import io.tickloop.CloseHook;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.EventBaseGroup;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.net.ListenerStatistics.Failure;
import io.tickloop.net.report.Causes;
import io.tickloop.net.socket.ListeningSocket;
import io.tickloop.net.socket.Sockets;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A listening socket that makes a {@link Connection} of each client. It is thread-safe, and keeps {@link EventBase#run}
 * going until it is closed.
 *
 * <p>If accepting fails, as when the process has no descriptor left or the system refuses to watch the socket, it tells
 * the base's error handler once and tries again every 100 ms. If the supplier of handlers throws, that client is reset
 * and the error handler is told.
 */
public final class Listener implements AutoCloseable {
    // One loop accepts, and hands each channel to its serving loop as a task, so the accepting callback runs none of
    // the user's code and close() can wait for it. The monitor guards the mutable fields; nothing waits under it.

    private static final int ACCEPTS_PER_TURN = 64;
    private static final Duration RETRY = Duration.ofMillis(100);

    final Roster roster = new Roster();
    private final ConnectionLoop loop;
    private final List<ConnectionLoop> servers;
    private final ListeningSocket socket;
    private final Settings settings;
    private final Supplier<? extends ConnectionHandler> handlers;
    private final IoEvent event;
    private final Event retry;

    /** Made beforehand, since a connection may close when the heap is full. */
    private final Runnable watchTask = this::watch;

    private final Object lock = new Object();
    private final CompletableFuture<Void> drained = new CompletableFuture<>();
    private @Nullable CloseHook closeHook;

    /** The connections, and the channels that are on their way to becoming one. */
    private int count;

    private int nextServer;
    private boolean closed;
    private boolean resting;
    private boolean failing;
    private boolean graceOver;

    private Listener(
            ConnectionLoop loop,
            List<ConnectionLoop> servers,
            ListeningSocket socket,
            Settings settings,
            Supplier<? extends ConnectionHandler> handlers) {
        this.loop = loop;
        this.servers = servers;
        this.socket = socket;
        this.settings = settings;
        this.handlers = handlers;
        this.event = loop.base
                .newIo(socket.channel(), Interest.READ, (source, ready) -> accept())
                .persistent()
                .onRefusal(this::rest)
                .named(toString());
        this.retry = loop.base.newTimer((source, ready) -> endRest());
    }

    /**
     * Binds an address and serves its clients on one base.
     *
     * @param base the loop
     * @param address an IP address, with port 0 for any free port, or a Unix address; a socket file that nobody listens on is replaced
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
     * @param address an IP address, with port 0 for any free port, or a Unix address; a socket file that nobody listens on is replaced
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
     * Serves the clients of a socket that is bound already, such as one from {@link System#inheritedChannel}, on one base.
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
        ListeningSocket socket = opening.open(settings);
        try {
            var listener = new Listener(loop, servers, socket, settings, handlers);
            synchronized (listener.lock) {
                listener.closeHook = base.onClose(listener::close);
            }
            loop.submit(listener.watchTask);
            return listener;
        } catch (RuntimeException | Error failure) {
            socket.deleteFile();
            Sockets.close(socket.channel());
            throw failure;
        }
    }

    /** {@return the bound address, with the port that the system chose} */
    public SocketAddress address() {
        return socket.address();
    }

    /** {@return a snapshot of the connections that it accepted and that have not closed} */
    public List<Connection> connections() {
        return List.copyOf(roster.connections());
    }

    /** {@return its counters} That takes time in proportion to the open connections, and does not wait for a loop. */
    public ListenerStatistics statistics() {
        return roster.statistics();
    }

    /**
     * Lists its connections, without waiting for a loop. Each line has the peer, the state, the bytes that are queued and
     * unread, the time since the last progress, and the next deadline. Those that hold bytes come first, and among them
     * those that have been stuck the longest.
     *
     * @return text for people, in no fixed format
     */
    public String dump() {
        return roster.dump(toString());
    }

    /**
     * Stops gracefully: it closes the listener, lets its connections go on for a time, and fails those that are left.
     * One that is closing, with all its output in the kernel, gets no reset.
     * To hurry them, {@linkplain Connection#close close} the {@link #connections} after this call.
     *
     * @param grace how long they may go on
     * @return a future that completes after the last one's {@code onClose}
     * @throws IllegalArgumentException if the time is negative
     */
    @SuppressWarnings("FutureReturnValueIgnored") // Cancelling a timer cannot fail.
    public CompletableFuture<Void> stop(Duration grace) {
        if (grace.isNegative()) {
            throw new IllegalArgumentException("The grace must not be negative, but is " + grace);
        }
        close();
        // Each loop keeps the time, so that the deadline holds even if one of a group has closed.
        for (ConnectionLoop server : servers) {
            server.trySubmit(() -> {
                try {
                    Event deadline = server.base.schedule(grace, this::abortAll);
                    drained.thenRun(deadline::cancel);
                } catch (RejectedExecutionException closing) {
                    // The base closes its connections itself.
                }
            });
        }
        return drained.copy();
    }

    /** Stops accepting and frees the address, deleting a Unix socket's file if that is still its own. Accepted connections go on. */
    @Override
    public void close() {
        synchronized (lock) {
            if (!closed) {
                socket.deleteFile();
            }
            closed = true;
            if (closeHook != null) {
                closeHook.cancel();
            }
        }
        retry.cancel();
        try {
            event.cancelAndWait();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        Sockets.close(socket.channel());
        completeIfDrained();
    }

    @Override
    public String toString() {
        return "listener on " + Causes.describe(address());
    }

    // ---- On the accepting loop.

    private void watch() {
        synchronized (lock) {
            if (closed) {
                return;
            }
            try {
                event.interest(resting || count >= settings.maxConnections ? Interest.NONE : Interest.READ);
                if (resting && !retry.isPending()) {
                    retry.add(RETRY);
                }
                if (!resting && !event.isPending()) {
                    event.add();
                }
            } catch (IllegalStateException refusal) {
                if (!loop.base.isClosed()) {
                    throw refusal;
                }
            }
        }
    }

    private void endRest() {
        synchronized (lock) {
            resting = false;
            watch();
        }
    }

    private void accept() {
        for (int i = 0; i < ACCEPTS_PER_TURN; i++) {
            if (!acceptOne()) {
                return;
            }
        }
    }

    private boolean acceptOne() {
        SocketChannel client;
        ConnectionLoop server;
        synchronized (lock) {
            if (closed || count >= settings.maxConnections) {
                watch();
                return false;
            }
            try {
                client = socket.channel().accept();
            } catch (IOException failure) {
                rest(failure);
                return false;
            }
            if (client == null) {
                failing = false;
                return false;
            }
            count++;
            server = servers.get(nextServer);
            nextServer = (nextServer + 1) % servers.size();
        }
        boolean handedOver = false;
        try {
            handedOver = server.trySubmit(() -> serve(server, client));
        } finally {
            if (!handedOver) {
                turnAway(client, Failure.OTHER);
            }
        }
        return true;
    }

    /** Trying again at once would spin: a client stays in the backlog, and a refused watch is refused again. */
    private void rest(Exception failure) {
        synchronized (lock) {
            resting = true;
            watch();
            if (!failing) {
                failing = true;
                loop.report(new IOException(
                        "Cannot accept on " + address() + ", and will keep trying: " + failure.getMessage(), failure));
            }
        }
    }

    // ---- On a serving loop.

    private void serve(ConnectionLoop server, SocketChannel client) {
        SocketConnection connection;
        boolean tooLate;
        try {
            ConnectionHandler handler = requireNonNull(handlers.get(), "The supplier of handlers returned null");
            connection = new SocketConnection(server, settings, handler, true, this);
            synchronized (lock) {
                roster.add(connection);
                tooLate = graceOver;
            }
        } catch (Throwable failure) {
            turnAway(client, Failure.HANDLER);
            server.report(failure);
            return;
        }
        if (tooLate) {
            abort(connection);
        }
        connection.driver.start(client, socket.boundByUs());
    }

    private void turnAway(SocketChannel client, Failure why) {
        Sockets.reset(client);
        roster.remove(null, why);
        freePlace();
    }

    /** Lets the next client in, since a connection has had its {@code onClose}. */
    void freePlace() {
        boolean wasAtLimit;
        synchronized (lock) {
            wasAtLimit = count == settings.maxConnections;
            count--;
        }
        if (wasAtLimit) {
            loop.trySubmit(watchTask);
        }
        completeIfDrained();
    }

    private void completeIfDrained() {
        synchronized (lock) {
            if (!closed || count > 0) {
                return;
            }
        }
        drained.complete(null);
    }

    private void abortAll() {
        List<SocketConnection> left;
        synchronized (lock) {
            graceOver = true;
            left = roster.connections();
        }
        left.forEach(Listener::abort);
    }

    private static void abort(SocketConnection connection) {
        connection.driver.requests.failNamed(
                Requests.EXPIRE, new SocketTimeoutException("The listener was stopped, and its grace has run out"));
    }
}
