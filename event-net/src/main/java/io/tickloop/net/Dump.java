package io.tickloop.net;

import static java.util.Comparator.comparing;

import io.tickloop.net.time.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Writes the text of {@link Listener#dump}, on any thread. It reads what belongs to the loops without asking them, so
 * it works while one is stuck, and may be a moment out of date.
 */
final class Dump {
    private record Line(boolean holdsBytes, long nanosSinceProgress, String text) {}

    private Dump() {}

    static String of(String title, List<SocketConnection> connections) {
        List<Line> lines = connections.stream().map(Dump::describe).toList();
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
        int unread = Roster.unread(connection);
        long quiet = Math.max(0, driver.requests.base().now() - driver.progressAt());
        String deadline = deadlines(driver).entrySet().stream()
                .min(Map.Entry.comparingByValue())
                .filter(next -> !next.getValue().equals(ConnectionOptions.NO_TIMEOUT))
                .map(next -> next.getKey() + " in " + seconds(next.getValue()))
                .orElse("no deadline");
        return new Line(
                queued + unread > 0 || waitsForKernel(driver),
                quiet,
                "%s: %s; %d queued, %d unread; last progress %s ago; %s"
                        .formatted(
                                connection, state(driver), queued, unread, seconds(Duration.ofNanos(quiet)), deadline));
    }

    /** The time that is left of each timeout, by its option. */
    private static Map<String, Duration> deadlines(Driver driver) {
        Map<String, Duration> all = new HashMap<>(Map.of(
                "readTimeout", driver.receiver.timeLeft(),
                "writeTimeout", driver.sender.timeLeft(),
                "handshakeTimeout", driver.link.handshakeTimeLeft()));
        Ending ending = driver.endingIfAny();
        if (ending != null) {
            ending.timeLeft().forEach((option, left) -> all.merge(option, left, Deadline::shorter));
        }
        return all;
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
            case BLOCKED -> words.add("waiting for the peer to read");
            case ENDED, CUT, BROKEN ->
                words.add(waitsForKernel(driver) ? "waiting for the kernel to deliver" : "output ended");
            case OPEN -> {}
        }
        if (driver.receiver.waitsForBudget()) {
            words.add("waiting for room in the budget");
        }
        if (driver.outbox.hasOpenStages()) {
            words.add("waiting for a stage of writeLater");
        }
        return String.join(", ", words);
    }

    private static boolean waitsForKernel(Driver driver) {
        Ending ending = driver.endingIfAny();
        return ending != null && ending.waitsForKernel();
    }

    private static String seconds(Duration time) {
        return String.format(Locale.ROOT, "%.1f s", time.toNanos() / 1e9);
    }
}
