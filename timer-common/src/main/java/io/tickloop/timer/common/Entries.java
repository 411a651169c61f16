package io.tickloop.timer.common;

import io.tickloop.spi.TimerNode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The entries of all lists, doubly linked by index. Every operation is O(1), and only {@link #reserve} allocates. A
 * list keeps the order of its appends. It is not thread-safe.
 *
 * <p>A node's slot is minus its entry. It keeps that entry when it moves to the end of a list, so a move stores no
 * reference and pays no garbage collector's write barrier. The outward link at either end of a list is minus the
 * list's id, so no entry needs a field for its list. The free entries form a ring through entry 0, newest first.
 */
final class Entries {
    static final int NONE = 0;

    private static final int MAXIMUM_LENGTH = 1 << 29;

    /** Pages up to this length are kept, so that modest lists can fill and drain without allocating. */
    private static final int RETAINED_LENGTH = 1 << 14;

    private static final int SHRINK_FACTOR = 8;

    /** More than the shrink factor, so that shrinking keeps up with a drain. */
    private static final int RETIREMENTS_PER_RELEASE = 12;

    /** A class loader allocates when it first meets a class, which must not happen in the middle of a change. */
    @SuppressWarnings("UnusedVariable")
    private static final Class<?>[] RESOLVED_EARLY = {Long.class, Objects.class};

    private final EntryPages pages = new EntryPages();
    private final ListTable lists;

    /** The entries after this one are neither in a list nor in the ring. */
    private int highest = NONE;

    /** A free entry that is kept out of the ring, because an add so often follows a removal. */
    private int justFreed = NONE;

    private int size;

    Entries(ListTable lists) {
        this.lists = lists;
    }

    int size() {
        return size;
    }

    int capacity() {
        return pages.length() - 1;
    }

    TimerNode node(int entry) {
        return Objects.requireNonNull(pages.node(entry));
    }

    long deadline(int entry) {
        return pages.deadline(entry);
    }

    /** Returns the entry before, or minus the list's id. */
    int previous(int entry) {
        return pages.previous(entry);
    }

    /** Returns the entry after, or minus the list's id. */
    int next(int entry) {
        return pages.next(entry);
    }

    /** Tells whether an entry comes strictly after the given deadline and order. */
    boolean isAfter(int entry, long deadline, long order) {
        long own = deadline(entry);
        return own == deadline ? node(entry).order() > order : own > deadline;
    }

    /** Makes room for one {@link #claim}. */
    void reserve() {
        if (size == capacity()) {
            if (pages.length() == MAXIMUM_LENGTH) {
                throw new IllegalStateException("Common timeouts hold fewer than " + MAXIMUM_LENGTH + " nodes");
            }
            pages.grow();
        }
    }

    /** Gives a node an entry, which is in no list yet. */
    int claim(TimerNode node) {
        int entry = justFreed != NONE ? justFreed : takeUnused();
        justFreed = NONE;
        assign(entry, node);
        size++;
        return entry;
    }

    /** Frees an entry that is in no list, and leaves its node's slot to the caller. It may renumber other entries. */
    void release(int entry) {
        pages.setNode(entry, null);
        size--;
        if (justFreed != NONE) {
            enterRing(justFreed);
            justFreed = NONE;
        }
        if (pages.length() > RETAINED_LENGTH && size < pages.length() / SHRINK_FACTOR) {
            enterRing(entry);
            shrinkALittle();
        } else {
            justFreed = entry;
        }
    }

    void append(DurationList list, int entry, long deadline) {
        pages.setDeadline(entry, deadline);
        pages.setNext(entry, -list.id);
        if (list.isEmpty()) {
            pages.setPrevious(entry, -list.id);
            list.first = entry;
        } else {
            join(list.last, entry);
        }
        list.last = entry;
    }

    /** Takes an entry out of its list, and returns that list if the entry was its first. */
    @Nullable
    DurationList unlink(int entry) {
        int previous = previous(entry);
        int next = next(entry);
        pointBack(next, previous);
        pointForward(previous, next);
        return previous > 0 ? null : lists.get(-previous);
    }

    /** Sets what comes before an entry, or before the end of a list. */
    private void pointBack(int from, int previous) {
        if (from > 0) {
            pages.setPrevious(from, previous);
        } else {
            lists.get(-from).last = previous > 0 ? previous : NONE;
        }
    }

    /** Sets what comes after an entry, or after the start of a list. */
    private void pointForward(int from, int next) {
        if (from > 0) {
            pages.setNext(from, next);
        } else {
            lists.get(-from).first = next > 0 ? next : NONE;
        }
    }

    private void assign(int entry, TimerNode node) {
        pages.setNode(entry, node);
        node.setSlot(-entry);
    }

    private void join(int previous, int next) {
        pages.setNext(previous, next);
        pages.setPrevious(next, previous);
    }

    private int takeUnused() {
        int entry = next(NONE);
        if (entry == NONE) {
            highest++;
            return highest;
        }
        leaveRing(entry);
        return entry;
    }

    private void enterRing(int entry) {
        join(entry, next(NONE));
        join(NONE, entry);
    }

    private void leaveRing(int entry) {
        join(previous(entry), next(entry));
    }

    private void shrinkALittle() {
        int lastPageStart = pages.length() - EntryPages.PAGE_LENGTH;
        for (int step = 0; step < RETIREMENTS_PER_RELEASE && highest >= lastPageStart; step++) {
            retireHighest();
        }
        if (highest < lastPageStart) {
            pages.dropLastPage();
        }
    }

    private void retireHighest() {
        TimerNode node = pages.node(highest);
        if (node == null) {
            leaveRing(highest);
        } else {
            // Lists drain from the front, so the entry that was freed first tends to be low, and one move is enough.
            int replacement = previous(NONE);
            leaveRing(replacement);
            assign(replacement, node);
            pages.setNode(highest, null);
            pages.setDeadline(replacement, deadline(highest));
            pages.setPrevious(replacement, previous(highest));
            pages.setNext(replacement, next(highest));
            pointForward(previous(highest), replacement);
            pointBack(next(highest), replacement);
        }
        highest--;
    }
}
