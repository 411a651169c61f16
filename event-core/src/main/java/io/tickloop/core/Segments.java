package io.tickloop.core;

/**
 * One kind of work on an {@link Agenda}: its segments in their order, and how long it has had the thread. It allocates
 * only to grow, and needs the loop's lock.
 */
final class Segments {
    /** The first ticket while there is no segment. */
    static final long NO_TICKET = Long.MAX_VALUE;

    // A segment is three numbers in a ring, with a fourth to make the stride a power of two.
    private static final int TICKET = 0;
    private static final int END = 1;
    private static final int DETAIL = 2;
    private static final int STRIDE = 4;

    private static final int KEPT_LENGTH = 4096;
    private static final long[] EMPTY = {};

    /** The time that it has had the thread since it last ran out or gave way. */
    long used;

    /** The callbacks in that time, of those that count towards giving way. */
    int ran;

    /** Its segments count as having this ticket at least. */
    long behindTicket;

    /** Whether it cannot go on in this turn: behind a hole, or while the timer queue has long work to do. */
    boolean stalled;

    private long[] ring = new long[STRIDE];

    // Segments are numbered from zero.
    private long first;
    private long limit;

    long first() {
        return first;
    }

    /** The number after that of the last segment. */
    long limit() {
        return limit;
    }

    int size() {
        return (int) (limit - first);
    }

    boolean isEmpty() {
        return first == limit;
    }

    long firstTicket() {
        return isEmpty() || stalled ? NO_TICKET : ticket(first);
    }

    long ticket(long segment) {
        return ring[index(segment) + TICKET];
    }

    /** The position after its last entry or, for timers, the latest deadline. */
    long end(long segment) {
        return ring[index(segment) + END];
    }

    /** Which queue its tasks are in or, for timers, a number that is higher than that of each add which it covers. */
    long detail(long segment) {
        return ring[index(segment) + DETAIL];
    }

    void add(long ticket, long end, long detail) {
        if (size() * STRIDE == ring.length) {
            grow();
        }
        limit++;
        ring[index(limit - 1) + TICKET] = ticket;
        extendLast(end, detail);
    }

    private void grow() {
        var grown = new long[Math.max(STRIDE, 2 * ring.length)];
        for (long segment = first; segment < limit; segment++) {
            System.arraycopy(ring, index(segment), grown, (int) (segment * STRIDE) & (grown.length - 1), STRIDE);
        }
        ring = grown;
    }

    void extendLast(long end, long detail) {
        int index = index(limit - 1);
        ring[index + END] = end;
        ring[index + DETAIL] = detail;
    }

    void removeFirst() {
        first++;
        if (isEmpty() && ring.length > KEPT_LENGTH) {
            ring = EMPTY;
        }
    }

    private int index(long segment) {
        return (int) (segment * STRIDE) & (ring.length - 1);
    }
}
