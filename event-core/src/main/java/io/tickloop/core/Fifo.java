package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Work that waits to run, first in, first out. Each entry has a <em>position</em>, a rising number by which it can be
 * erased. All operations take amortised O(1), and one that runs out of memory changes nothing. It needs the loop's
 * lock.
 *
 * <p>It may stand in front of a {@link Lane}, whose entries then count as its own. They stay in the lane until they
 * run, unless somebody has to {@linkplain #get look further ahead}.
 */
final class Fifo {
    /** In place of an entry that has been erased. The first entry is never this. */
    static final Object ERASED = new Object();

    private static final Object[] EMPTY = {};
    private static final int FIRST_CAPACITY = 16;

    /** A larger array is given up when it runs empty. */
    private static final int KEPT_CAPACITY = 16_384;

    private final @Nullable Lane lane;
    private @Nullable Object[] ring = EMPTY;

    /** The position of the first entry, while the ring has any. Without a lane, it is also kept while it has none. */
    private long head;

    private int size;
    private int erased;

    Fifo() {
        this.lane = null;
    }

    Fifo(Lane lane) {
        this.lane = lane;
    }

    /** The position of the first entry. */
    long head() {
        return lane != null && size == 0 ? lane.polled() : head;
    }

    /** The position after the last entry. */
    long tail() {
        return lane != null ? lane.offered() : head + size;
    }

    /** The number of entries. Without the lock, it may be a moment old. */
    long count() {
        long head = head();
        return tail() - head - erased;
    }

    /** Makes sure that the next add allocates nothing. */
    void reserve() {
        if (size == ring.length) {
            grow();
        }
    }

    private void grow() {
        @Nullable Object[] grown = new Object[Math.max(FIRST_CAPACITY, 2 * size)];
        for (long position = head; position < head + size; position++) {
            grown[(int) position & (grown.length - 1)] = ring[slot(position)];
        }
        ring = grown;
    }

    void add(Object entry) {
        reserve();
        ring[slot(head + size)] = entry;
        size++;
    }

    /** The first entry, or null if there is none or the lane has a hole there. */
    @Nullable
    Object peek() {
        if (size > 0) {
            return ring[slot(head)];
        }
        return lane == null ? null : lane.relaxedPeek();
    }

    /** Removes the entry that {@link #peek} has found. */
    void removeFirst() {
        if (size > 0) {
            erase(head);
        } else {
            requireNonNull(lane).relaxedPoll();
        }
    }

    /** The entry at a position from the head on, or null if the lane has a hole up to there. */
    @Nullable
    Object get(long position) {
        while (lane != null && position >= lane.polled()) {
            Object entry = lane.relaxedPeek();
            if (entry == null) {
                return null;
            }
            head = head();
            add(entry);
            lane.moved = size;
            lane.relaxedPoll();
        }
        return ring[slot(position)];
    }

    /** Moves the entries that are not behind a hole out of the lane. */
    void emptyLane() {
        long last = tail() - 1;
        if (last >= head()) {
            get(last);
        }
    }

    /** Erases an entry that has been added, or returned by {@link #get}. */
    @SuppressWarnings("ReferenceEquality")
    void erase(long position) {
        if (position != head) {
            ring[slot(position)] = ERASED;
            erased++;
            return;
        }
        dropHead();
        while (erased > 0 && ring[slot(head)] == ERASED) {
            dropHead();
            erased--;
        }
        if (lane != null) {
            lane.moved = size;
        }
        if (size == 0 && ring.length > KEPT_CAPACITY) {
            ring = EMPTY;
        }
    }

    private void dropHead() {
        ring[slot(head)] = null;
        head++;
        size--;
    }

    /** Shows the entries that are not in the lane. */
    @SuppressWarnings("ReferenceEquality")
    void forEach(Consumer<Object> action) {
        for (long position = head; position < head + size; position++) {
            Object entry = requireNonNull(ring[slot(position)]);
            if (entry != ERASED) {
                action.accept(entry);
            }
        }
    }

    /** Forgets the entries that can be reached. */
    void clear() {
        while (peek() != null) {
            removeFirst();
        }
    }

    private int slot(long position) {
        return (int) position & (ring.length - 1);
    }
}
