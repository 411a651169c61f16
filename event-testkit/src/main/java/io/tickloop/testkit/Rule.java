package io.tickloop.testkit;

import org.jspecify.annotations.Nullable;

/** What the suite asks of a backend, in the words of the manual. */
enum Rule {
    PROVIDER(
            "Provider",
            "It is available, has a lower-case name, never changes its answers, and opens independent backends."),
    READINESS("Readiness", "Readiness ends a wait. Each wait reports every ready watch, however many."),
    SINK(
            "Sink",
            "A wait reports only started watches, each once and for what it now wants, on its own thread, before it returns."),
    SOCKETS(
            "Sockets",
            "On every kind of socket, accepting and the stream's end count as reading, and connecting as writing."),
    CONNECTING(
            "Connecting",
            "Before `finishConnect`, a writable socket is reported as readable only if the connect has failed."),
    ERRORS("Errors", "An error or a hang-up counts as all that the watch wants."),
    TIMEOUT("Timeout", "A timeout ends the wait, and is rounded up. An idle backend does not spin."),
    WAKE(
            "Wake",
            "A wake ends the current wait, or else the next, and is used up. It never blocks, and survives `unwatch` and `flush`."),
    INTERRUPT("Interrupt", "An interrupt ends a wait. While the flag is set, a wait only polls, and leaves it set."),
    THREADS("Threads", "Any thread may call, one after another."),
    VIRTUAL_THREADS("Virtual threads", "A virtual thread's wait pins no carrier, and ends as any other."),
    UNWATCH(
            "Unwatch",
            "The channel may then block, or be watched again at once. Other watches go on. An unknown one is ignored."),
    CLOSED_CHANNEL(
            "Closed channel",
            "It is reported as closed within a second, never as ready. `watch` may throw `ClosedChannelException` instead."),
    FLUSH(
            "Flush",
            "`flush`, or else the start of a wait, releases the descriptors of unwatched channels. It uses up no report."),
    CLOSE(
            "Close",
            "It frees the backend's descriptors and releases its channels, still open. Another close, or a late wake, is harmless."),
    RAW_DESCRIPTORS(
            "Raw descriptors",
            "They stay open. A number may be closed before `unwatch`, or reused before a `watch`. A regular file is always ready."),
    PEER_CLOSE("Peer close", "The stream's end, or a reset, is reported even with data unread."),
    EDGE_TRIGGERING("Edge triggering", "An edge is reported once. Being ready at a `watch` is an edge."),
    MICROSECOND_TIMERS("Microsecond timers", "A wait of 0.1 ms can end within 1 ms.");

    final String title;
    final String text;

    Rule(String title, String text) {
        this.title = title;
        this.text = text;
    }

    Broken broken(String finding, @Nullable Throwable cause) {
        return new Broken("Broken rule \"" + title + "\" of docs/extending.md: " + text + " Found: " + finding, cause);
    }

    /** A failure that already names its rule. */
    static final class Broken extends AssertionError {
        private static final long serialVersionUID = 1;

        private Broken(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }
}
