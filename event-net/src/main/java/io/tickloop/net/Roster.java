package io.tickloop.net;

import io.tickloop.net.ListenerStatistics.Failure;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A listener's open connections, and the totals of those that have closed. It is thread-safe.
 *
 * <p>Nothing is counted here while bytes flow: a snapshot adds up the connections' own counters. It reads what belongs
 * to the loops without asking them, so it works while one is stuck, and may be a moment out of date.
 */
@SuppressWarnings("EnumOrdinal")
final class Roster {
    /** Unlike a {@code HashSet}, this has no object for each entry. */
    private final Set<SocketConnection> open = Collections.newSetFromMap(new IdentityHashMap<>());

    /** By ordinal, since a connection may close when the heap has no room for a boxed count. */
    private final long[] failures = new long[Failure.values().length];

    private long closedInOrder;
    private long bytesReceived;
    private long bytesSent;

    private record Snapshot(
            long open, long closedInOrder, List<Long> failed, long bytesReceived, long bytesSent, long bytesBuffered)
            implements ListenerStatistics {
        @Override
        public long accepted() {
            return open
                    + closedInOrder
                    + failed.stream().mapToLong(count -> count).sum();
        }

        @Override
        public long failures(Failure kind) {
            return failed.get(kind.ordinal());
        }
    }

    synchronized void add(SocketConnection connection) {
        open.add(connection);
    }

    /** Counts a close, which was in order if there is no failure. The connection is null if none was ever made. */
    synchronized void remove(@Nullable SocketConnection connection, @Nullable Failure failure) {
        if (failure == null) {
            closedInOrder++;
        } else {
            failures[failure.ordinal()]++;
        }
        if (connection != null) {
            open.remove(connection);
            bytesReceived += connection.bytesReceived();
            bytesSent += connection.bytesSent();
        }
    }

    synchronized List<SocketConnection> connections() {
        return List.copyOf(open);
    }

    ListenerStatistics statistics() {
        long buffered = connections().stream()
                .mapToLong(connection -> connection.bytesQueued() + unread(connection))
                .sum();
        // Under the monitor, so that a connection which closes meanwhile is counted once, and no total ever falls.
        synchronized (this) {
            return new Snapshot(
                    open.size(),
                    closedInOrder,
                    Arrays.stream(failures).boxed().toList(),
                    bytesReceived
                            + open.stream().mapToLong(Connection::bytesReceived).sum(),
                    bytesSent + open.stream().mapToLong(Connection::bytesSent).sum(),
                    buffered);
        }
    }

    static int unread(SocketConnection connection) {
        return Math.max(0, connection.input().available());
    }
}
