package io.tickloop.net;

import static java.util.Objects.requireNonNull;

import io.tickloop.CloseHook;
import io.tickloop.Event;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.net.ListenerStatistics.Failure;
import io.tickloop.net.report.Causes;
import io.tickloop.net.report.LimitPassed;
import io.tickloop.net.socket.ListeningSocket;
import io.tickloop.net.socket.Sockets;
import io.tickloop.net.time.Deadline;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Does a {@link Listener}'s work. It is thread-safe: its lock guards the mutable fields, and nothing waits under it.
 *
 * <p>One loop accepts, and hands each channel to its serving loop as a task. So the accepting callback runs none of the
 * user's code, and {@link #close} can wait for it.
 */
final class Acceptor {
    private static final int ACCEPTS_PER_TURN = 64;
    private static final Duration RETRY = Duration.ofMillis(100);

    /** So many connections need no room in the {@link HeapShare}, so that a flood on one port cannot lock another. */
    private static final int ALWAYS_ADMITTED = 16;

    private static final long NANOS_BETWEEN_REPORTS = TimeUnit.MINUTES.toNanos(1);

    final ReplySize replies = new ReplySize();
    final Roster roster = new Roster();
    final ListeningSocket socket;
    private final ConnectionLoop loop;
    private final List<ConnectionLoop> servers;
    private final Settings settings;
    private final int maxConnections;

    private final Supplier<? extends ConnectionHandler> handlers;
    private final IoEvent event;
    private final Event retry;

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
    private long nextReportAt;

    private Acceptor(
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

        this.maxConnections = isLimitedByHeap() ? Integer.MAX_VALUE : settings.maxConnections;
        this.nextReportAt = loop.base.now();
        this.event = loop.base
                .newIo(socket.channel(), Interest.READ, (source, ready) -> accept())
                .persistent()
                .onRefusal(this::rest)
                .named(toString());
        this.retry = loop.base.newTimer((source, ready) -> endRest());
    }

    /** Takes over the socket, even if it throws. */
    static Acceptor start(
            ConnectionLoop loop,
            List<ConnectionLoop> servers,
            ListeningSocket socket,
            Settings settings,
            Supplier<? extends ConnectionHandler> handlers) {
        try {
            var acceptor = new Acceptor(loop, servers, socket, settings, handlers);
            synchronized (acceptor.lock) {
                acceptor.closeHook = loop.base.onClose(acceptor::close);
            }
            loop.submit(acceptor::watch);
            return acceptor;
        } catch (RuntimeException | Error failure) {
            socket.deleteFile();
            Sockets.close(socket.channel());
            throw failure;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Cancelling a timer cannot fail.
    CompletableFuture<Void> stop(Duration grace) {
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
        return whenDrained();
    }

    /** A stage of one of the base's own futures refuses a wait on the thread that runs the base. */
    @SuppressWarnings("FutureReturnValueIgnored") // Completing cannot fail.
    private CompletableFuture<Void> whenDrained() {
        ConnectionLoop callers = servers.stream()
                .filter(server -> server.base.isLoopThread())
                .findFirst()
                .orElse(servers.get(0));
        CompletableFuture<Void> never;
        try {
            never = callers.base.delay(Deadline.NEVER);
        } catch (RejectedExecutionException closing) {
            return drained.copy();
        }
        CompletableFuture<Void> stage = never.newIncompleteFuture();
        drained.thenRun(() -> {
            never.cancel(false);
            stage.complete(null);
        });
        return stage;
    }

    void close() {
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
        cancelEvent();
        Sockets.close(socket.channel());
        completeIfDrained();
    }

    /** Waits even if interrupted, since the port is free only once the loop has let go of the channel. */
    private void cancelEvent() {
        boolean interrupted = false;
        while (true) {
            try {
                event.cancelAndWait();
                break;
            } catch (InterruptedException again) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public String toString() {
        return "listener on " + Causes.describe(socket.address());
    }

    // ---- On the accepting loop.

    private void watch() {
        synchronized (lock) {
            if (closed) {
                return;
            }
            try {
                updateInterest();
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

    private void updateInterest() {
        event.interest(resting || count >= maxConnections ? Interest.NONE : Interest.READ);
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
            if (closed || count >= maxConnections) {
                watch();
                return false;
            }
            if (isLimitedByHeap() && count >= ALWAYS_ADMITTED && !HeapShare.hasRoomFor(settings)) {
                waitForHeap();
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
            // Until the connection takes its own, since accepting can run far ahead of serving.
            HeapShare.take(HeapShare.sizeOf(settings));

            server = servers.get(nextServer);
            nextServer = (nextServer + 1) % servers.size();
        }
        boolean handedOver = false;
        try {
            handedOver = server.trySubmit(() -> serve(server, client));
        } finally {
            if (!handedOver) {
                HeapShare.take(-HeapShare.sizeOf(settings));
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
                        "Cannot accept on " + socket.address() + ", and will keep trying: " + failure.getMessage(),
                        failure));
            }
        }
    }

    /** It tries again after a rest, since the room may come from the connections of any listener. */
    private void waitForHeap() {
        resting = true;
        watch();
        if (loop.base.now() - nextReportAt >= 0) {
            nextReportAt = loop.base.now() + NANOS_BETWEEN_REPORTS;
            loop.report(new LimitPassed("The " + this + " has " + count + " connections, and further clients wait:"
                    + " by default, connections may fill half of the heap. Give the JVM more, or set maxConnections"));
        }
    }

    boolean isLimitedByHeap() {
        return settings.maxConnections == Settings.BY_HEAP;
    }

    // ---- On a serving loop.

    private void serve(ConnectionLoop server, SocketChannel client) {
        HeapShare.take(-HeapShare.sizeOf(settings));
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
        connection.driver.start(client, socket.passesOnKeepAliveTimes(client));
    }

    private void turnAway(SocketChannel client, Failure why) {
        Sockets.reset(client);
        roster.remove(null, why);
        freePlace();
    }

    /** Lets the next client in, since a connection has had its {@code onClose}. */
    void freePlace() {
        synchronized (lock) {
            count--;

            if (count == maxConnections - 1 && !closed) {
                updateInterest(); // Not in a task, for which a full heap has no room.
            }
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
        left.forEach(Acceptor::abort);
    }

    private static void abort(SocketConnection connection) {
        connection.driver.requests.failNamed(
                Requests.EXPIRE, new SocketTimeoutException("The listener was stopped, and its grace has run out"));
    }
}
