package io.tickloop.stress.soak;

import io.tickloop.EventBase;
import io.tickloop.net.Connection;
import io.tickloop.net.ConnectionOptions;
import io.tickloop.net.Listener;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** An event-net listener on the base under test, which answers each byte with one of its own. It is thread-safe. */
final class StreamServer {
    /** No timeout should come. The small socket buffer and marks make for short writes and for holding back. */
    private static final ConnectionOptions OPTIONS = ConnectionOptions.defaults()
            .connectTimeout(Audit.PATIENCE)
            .readTimeout(Audit.PATIENCE.multipliedBy(2))
            .closeTimeout(Audit.PATIENCE.multipliedBy(2))
            .socketOption(StandardSocketOptions.SO_SNDBUF, 65_536)
            .writeMarks(4096, 16_384);

    private final EventBase base;
    private final Audit audit;
    private final Listener listener;

    /** Where a client and its accepted end meet, by the client's address. */
    private final Map<@Nullable SocketAddress, CompletableFuture<StreamEnd>> meetings = new ConcurrentHashMap<>();

    StreamServer(EventBase base, Audit audit) throws IOException {
        this.base = base;
        this.audit = audit;
        var loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        listener = Listener.open(base, loopback, OPTIONS, this::newAcceptedEnd);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // If it fails, the client waits in vain and says so.
    private StreamEnd newAcceptedEnd() {
        var end = new StreamEnd(audit) {
            @Override
            void afterReceiving(Connection connection, int count) {
                send(connection, count, ThreadLocalRandom.current());
            }
        };
        end.opened.thenAccept(connection -> meeting(connection.remoteAddress()).complete(end));
        return end;
    }

    private CompletableFuture<StreamEnd> meeting(@Nullable SocketAddress client) {
        return meetings.computeIfAbsent(client, address -> new CompletableFuture<>());
    }

    /** Connects from the same base, and waits until both ends are open. */
    StreamPair connect() throws InterruptedException {
        var client = new StreamEnd(audit);
        Connection connection = Connection.connect(base, listener.address(), OPTIONS, client);
        Audit.awaitDone(client.opened, "A connection does not open");
        CompletableFuture<StreamEnd> accepted = meeting(connection.localAddress());
        Audit.awaitDone(accepted, "A connection is not accepted");
        meetings.remove(connection.localAddress());
        return new StreamPair(audit, client, accepted.join());
    }

    /** Checks that the listener knows of no connection, once the clients have stopped. */
    void finish() throws InterruptedException {
        Audit.awaitDone(listener.stop(Audit.PATIENCE.multipliedBy(2)), "The listener still counts a connection");
    }
}
