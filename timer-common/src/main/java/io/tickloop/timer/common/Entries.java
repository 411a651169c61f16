package io.tickloop.timer.common;

import io.tickloop.spi.TimerNode;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The entries of all lists, doubly linked by index, in 20 bytes each. Every operation is O(1), amortised where it
 * grows. A list keeps the order of its appends. It is not thread-safe.
 *
 * <p>A node's slot is minus its entry. It keeps that entry when it moves to the end of a list, so a move stores no
 * reference and pays no garbage collector's write barrier. The outward link at either end of a list is minus the
 * list's id, so no entry needs a field for its list.
 */
final class Entries {
    static final int NONE = 0;

    /** Arrays are this much shorter than a round number, so that their headers do not spill into another G1 region. */
    private static final int HEADER_ALLOWANCE = 8;

    private static final int SMALLEST_ROUND_LENGTH = 16;
    private static final int DOUBLING_LIMIT = 1 << 20;
    private static final int MAXIMUM_CAPACITY = 1 << 29;

    private @Nullable TimerNode[] nodes;
    private long[] deadlines;

    /** An entry's two links are adjacent, so that unlinking misses the cache once to read both. */
    private int[] links;

    private int highestUsed = NONE;
    private int firstFree = NONE;
    private int size;

    Entries(int capacity) {
        int length = lengthFor(capacity);
        nodes = new TimerNode[length];
        deadlines = new long[length];
        links = new int[2 * length];
    }

    int size() {
        return size;
    }

    int capacity() {
        return nodes.length - 1;
    }

    TimerNode node(int entry) {
        return Objects.requireNonNull(nodes[entry]);
    }

    long deadline(int entry) {
        return deadlines[entry];
    }

    /** Returns the entry before, or minus the list's id. */
    int previous(int entry) {
        return links[2 * entry];
    }

    /** Returns the entry after, or minus the list's id. */
    int next(int entry) {
        return links[2 * entry + 1];
    }

    /** Tells whether an entry comes strictly after the given deadline and order. */
    boolean isAfter(int entry, long deadline, long order) {
        return deadlines[entry] == deadline ? node(entry).order() > order : deadlines[entry] > deadline;
    }

    /** Makes room for one {@link #claim}. */
    void reserve() {
        if (size == capacity()) {
            int length = lengthFor(size + 1);
            long[] newDeadlines = Arrays.copyOf(deadlines, length);
            int[] newLinks = Arrays.copyOf(links, 2 * length);
            nodes = Arrays.copyOf(nodes, length);
            deadlines = newDeadlines;
            links = newLinks;
        }
    }

    /** Gives a node an entry, which is in no list yet. */
    int claim(TimerNode node) {
        int entry = firstFree;
        if (entry == NONE) {
            highestUsed++;
            entry = highestUsed;
        } else {
            firstFree = next(entry);
        }
        nodes[entry] = node;
        node.setSlot(-entry);
        size++;
        return entry;
    }

    /** Frees an entry that is in no list, and leaves its node's slot to the caller. */
    void release(int entry) {
        nodes[entry] = null;
        setNext(entry, firstFree);
        firstFree = entry;
        size--;
    }

    void append(DurationList list, int entry, long deadline) {
        deadlines[entry] = deadline;
        setNext(entry, -list.id);
        if (list.isEmpty()) {
            setPrevious(entry, -list.id);
            list.first = entry;
        } else {
            setPrevious(entry, list.last);
            setNext(list.last, entry);
        }
        list.last = entry;
    }

    /** Takes an entry out of its list, and returns that list if the entry was its first. */
    @Nullable
    DurationList unlink(int entry, ListTable lists) {
        int previous = previous(entry);
        int next = next(entry);
        if (next > 0) {
            setPrevious(next, previous);
        } else {
            lists.get(-next).last = Math.max(previous, NONE);
        }
        if (previous > 0) {
            setNext(previous, next);
            return null;
        }
        DurationList list = lists.get(-previous);
        list.first = Math.max(next, NONE);
        return list;
    }

    /** Moves a whole list to other entries, which must have room for it. */
    void transfer(DurationList list, Entries target) {
        int first = list.first;
        list.first = NONE;
        for (int entry = first; entry > 0; entry = next(entry)) {
            target.append(list, target.claim(node(entry)), deadlines[entry]);
        }
    }

    private void setPrevious(int entry, int previous) {
        links[2 * entry] = previous;
    }

    private void setNext(int entry, int next) {
        links[2 * entry + 1] = next;
    }

    /** Lengths double at first, then grow by a quarter, which bounds the slack of large arrays. */
    private static int lengthFor(int capacity) {
        if (capacity > MAXIMUM_CAPACITY) {
            throw new IllegalStateException("Common timeouts hold at most " + MAXIMUM_CAPACITY + " nodes");
        }
        int round = SMALLEST_ROUND_LENGTH;
        while (round - HEADER_ALLOWANCE <= capacity) {
            round += round < DOUBLING_LIMIT ? round : round / 4;
        }
        return round - HEADER_ALLOWANCE;
    }
}
