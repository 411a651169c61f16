package io.tickloop.core;

import org.jspecify.annotations.Nullable;

/**
 * The order in which the work of one priority runs. It needs the loop's lock.
 *
 * <p>Work stays in its source until it runs, so the agenda has no entry for each item. It lists <em>segments</em>, such
 * as "ready events up to this position" or "timers up to this time". Each gets a <em>ticket</em>, a rising number, and
 * the lowest ticket goes next. So all work runs first in, first out, except that a kind which {@linkplain #giveWay
 * gives way} goes behind all the others.
 */
final class Agenda {
    /** A priority that is starved gets a segment of timers in each turn. From this many on, the last one grows. */
    private static final int MOST_TIMEOUT_SEGMENTS = 64;

    /** Ready channels and signals. */
    final Segments readiness = new Segments();

    final Segments timeouts = new Segments();

    /** Tasks and manual activations. */
    final Segments tasks = new Segments();

    final Segments idle = new Segments();

    private final Tickets tickets;
    private final int priority;
    private long lastTicket;

    /** What the agendas of one base share. */
    static final class Tickets {
        private long next = 1;
        private long firstOpen;

        /** How often work has been listed. */
        long listings;

        /** The most urgent priority at which work has been listed since a batch last reset this. */
        int mostUrgent;

        /** Returns a ticket that is higher than those of all work so far, and that no later work will be below. */
        long drawLine() {
            firstOpen = next;
            return next;
        }
    }

    Agenda(Tickets tickets, int priority) {
        this.tickets = tickets;
        this.priority = priority;
    }

    /** Puts work at the back, in a new segment unless the last one can be extended. */
    @SuppressWarnings("ReferenceEquality")
    void list(Segments kind, long end, long detail) {
        long last = kind.limit() - 1;
        boolean isAtBack = !kind.isEmpty() && kind.ticket(last) == lastTicket && lastTicket >= tickets.firstOpen;
        if (kind == timeouts
                ? isAtBack || kind.size() == MOST_TIMEOUT_SEGMENTS
                : isAtBack && kind.detail(last) == detail) {
            kind.extendLast(end, detail);
        } else {
            kind.add(tickets.next, end, detail);
            lastTicket = tickets.next++;
        }
        tickets.listings++;
        tickets.mostUrgent = Math.min(tickets.mostUrgent, priority);
    }

    void giveWay(Segments kind) {
        lastTicket = tickets.next++;
        kind.behindTicket = lastTicket;
    }

    /** The kind whose first segment goes next, or null if none can. */
    @Nullable
    Segments next() {
        Segments next = earlier(earlier(readiness, timeouts), earlier(tasks, idle));
        return next.firstTicket() == Segments.NO_TICKET ? null : next;
    }

    private static Segments earlier(Segments one, Segments other) {
        return Math.max(one.firstTicket(), one.behindTicket) <= Math.max(other.firstTicket(), other.behindTicket)
                ? one
                : other;
    }

    /** Whether it has tasks with a ticket below the second line, or other work with one below the first. */
    boolean hasWorkBefore(long line, long lineForTasks) {
        return tasks.firstTicket() < lineForTasks
                || readiness.firstTicket() < line
                || timeouts.firstTicket() < line
                || idle.firstTicket() < line;
    }

    boolean hasWork() {
        return hasWorkBefore(Segments.NO_TICKET, Segments.NO_TICKET);
    }
}
