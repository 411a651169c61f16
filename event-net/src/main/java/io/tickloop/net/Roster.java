package io.tickloop.net;

import static java.util.Comparator.comparing;

import io.tickloop.net.ListenerStatistics.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A listener's open connections, and the totals of those that have closed. It is thread-safe.
 *
 * <p>Nothing is counted here while bytes flow: a snapshot adds up the connections' own counters. It and the dump read
 * what belongs to the loops without asking them, so they work while one is stuck, and may be a moment out of date.
 */
@SuppressWarnings("EnumOrdinal")
final class Roster {
    private final Set<SocketConnection> open = new HashSet<>();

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

    private record Line(boolean holdsBytes, long nanosSinceProgress, String text) {}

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

    private static int unread(SocketConnection connection) {
        return Math.max(0, connection.input().available());
    }

    String dump(String title) {
        List<Line> lines = connections().stream().map(Roster::describe).toList();
        return lines.stream()
                .sorted(comparing(Line::holdsBytes)
                        .thenComparingLong(Line::nanosSinceProgress)
                        .reversed())
                .map(line -> "  " + line.text() + "\n")
                .collect(Collectors.joining("", title + ", connections: " + lines.size() + "\n", ""));
    }

    private static Line describe(SocketConnection connection) {
        Driver driver = connection.driver;
        long queued = connection.bytesQueued();
        int unread = unread(connection);
        long quiet = Math.max(0, driver.base().now() - driver.progressAt());
        String deadline = driver.deadlines().entrySet().stream()
                .min(Map.Entry.comparingByValue())
                .filter(next -> !next.getValue().equals(ConnectionOptions.NO_TIMEOUT))
                .map(next -> next.getKey() + " in " + seconds(next.getValue()))
                .orElse("no deadline");
        return new Line(
                queued + unread > 0 || driver.sender.state() == Sender.State.DRAINING,
                quiet,
                "%s: %s; %d queued, %d unread; last progress %s ago; %s"
                        .formatted(
                                connection, state(driver), queued, unread, seconds(Duration.ofNanos(quiet)), deadline));
    }

    private static String state(Driver driver) {
        List<String> words = new ArrayList<>();
        words.add(
                switch (driver.phase()) {
                    case NEW, CONNECTING -> "starting";
                    case OPENING, UPGRADING -> "in the TLS handshake";
                    case OPEN -> driver.requests.has(Requests.CLOSE) ? "closing" : "open";
                    case LINGERING -> "waiting after a TLS alert";
                    case RELEASING, CLOSED -> "closed";
                });
        Map.of(Requests.FAIL, "failing", Requests.PAUSE, "paused").forEach((bits, word) -> {
            if (driver.requests.has(bits)) {
                words.add(word);
            }
        });
        if (driver.receiver.state() != Receiver.State.READING) {
            words.add("input ended");
        }
        switch (driver.sender.state()) {
            case BLOCKED, ENDING -> words.add("waiting for the peer to read");
            case DRAINING -> words.add("waiting for the kernel to deliver");
            case ENDED, CUT -> words.add("output ended");
            case OPEN -> {}
        }
        if (driver.outbox.hasOpenStages()) {
            words.add("waiting for a stage of writeLater");
        }
        return String.join(", ", words);
    }

    private static String seconds(Duration time) {
        return String.format(Locale.ROOT, "%.1f s", time.toNanos() / 1e9);
    }
}
