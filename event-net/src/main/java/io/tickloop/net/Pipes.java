package io.tickloop.net;

import static java.util.Objects.requireNonNull;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The pipes that one connection is an end of. It is thread-safe, since the other ends may belong to other loops.
 *
 * <p>A destination only wakes its sources, and each then looks at the destination's state on its own loop. A new source
 * is listed before it first looks, and a destination changes its state before it reads the list, so no change is missed.
 */
final class Pipes {
    /** Shared by all connections that are in no pipe. It never changes. */
    static final Pipes NONE = new Pipes();

    private final Set<SocketConnection> sources = ConcurrentHashMap.newKeySet(1);
    private volatile @Nullable SocketConnection source;
    private volatile @Nullable SocketConnection destination;

    static void connect(SocketConnection source, SocketConnection destination) {
        Pipes own = source.ownPipes();
        synchronized (own) {
            if (own.destination != null) {
                throw new IllegalStateException("pipeTo() was called on this connection before");
            }
            destination.ownPipes().sources.add(source);
            own.source = source;
            own.destination = destination;
        }
        source.receiver.offerAgain();
        source.wake();
        if (source.isClosed()) {
            own.closed(source.failure());
        }
    }

    @Nullable
    SocketConnection destination() {
        return destination;
    }

    boolean hasSources() {
        return !sources.isEmpty();
    }

    void wakeSources() {
        if (hasSources()) {
            sources.forEach(SocketConnection::wake);
        }
    }

    /** Closes or aborts the source if its destination has gone. */
    void followDestination() {
        SocketConnection to = destination;
        SocketConnection from = source;
        if (to == null || from == null) {
            return;
        }
        // Read first, since a connection that fails has its failure before it is closed.
        boolean gone = to.isClosing() || to.isClosed();
        Throwable failure = to.failure();
        if (failure != null) {
            from.fail(new Aborted("The connection that this one was piped to failed", failure));
        } else if (gone) {
            from.close();
        }
    }

    /** Moves all input on, on the source's loop. */
    void forward(Input input, SocketConnection to) {
        if (to.base().isLoopThread()) {
            to.driver.sendDirectly(input);
        }
        if (input.available() > 0 && !to.write(input)) {
            followDestination();
            // If its output was merely shut down, these bytes and later ones have nowhere to go either.
            requireNonNull(source).close();
        }
    }

    /** Tells the other ends that this connection has closed. A second call does no harm. */
    void closed(@Nullable Throwable failure) {
        wakeSources();
        SocketConnection to = destination;
        if (to == null) {
            return;
        }
        if (failure != null) {
            to.fail(new Aborted("The connection that was piped to this one failed", failure));
        } else {
            to.shutdownOutput();
        }
        to.pipes.sources.remove(requireNonNull(source));
    }
}
