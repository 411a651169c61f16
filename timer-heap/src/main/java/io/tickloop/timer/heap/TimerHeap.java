package io.tickloop.timer.heap;

import static io.tickloop.timer.heap.HeapPages.offset;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An indexed 4-ary min-heap of timers. Adding, moving, removing and expiring a node take O(log n), also while the heap
 * grows or shrinks; {@link #nextDeadline}, which is exact, and a poll that finds nothing take O(1). Nodes come out by
 * deadline, equal deadlines by order. It is not thread-safe.
 *
 * <p>It takes 20 bytes for each node that it has room for, and gives room back once it is less than an eighth full.
 * Only growing allocates, and an operation that runs out of memory changes nothing. Its slots are below 2<sup>30</sup>.
 *
 * @param <N> the type of its nodes
 */
public final class TimerHeap<N extends TimerNode> implements TimerQueue<N> {
    /*
     * A node keeps one handle, which is its slot, while it moves about the heap. Sifting therefore writes only
     * primitives: it pays no garbage collector's write barrier, and touches a node only to break a tie.
     *
     * The handles from ROOT to "highest" are a permutation of those positions. Positions up to "last" are the heap,
     * and those after it hold the free handles.
     */

    /** Leaves 0 to mean no slot, and starts each four siblings at a multiple of four, so that they share a page. */
    private static final int ROOT = 3;

    private static final int ARITY = 4;
    private static final int MAXIMUM_LENGTH = 1 << 29;

    /** The first page is kept, so that a modest heap can fill and drain without allocating. */
    private static final int RETAINED_LENGTH = HeapPages.PAGE_LENGTH;

    private static final int SHRINK_FACTOR = 8;

    /** More than the shrink factor, so that shrinking keeps up with a drain. */
    private static final int RETIREMENTS_PER_REMOVAL = 12;

    /** Positions up to this one are likely to be in the cache. */
    private static final int LAST_CACHED_POSITION = 1 << 15;

    private final HeapPages pages = new HeapPages();
    private int last = ROOT - 1;
    private int highest = ROOT - 1;

    /** Creates an empty heap. */
    public TimerHeap() {}

    @Override
    public void add(N node, long deadline, long order) {
        if (node.isQueued()) {
            node.setOrder(order);
            settle(pages.position(node.slot()), deadline, node.slot());
            return;
        }
        if (last == highest) {
            ensureCapacity(size() + 1);
            highest++;
            pages.link(highest, highest);
        }
        last++;
        int handle = pages.handle(last);
        pages.setNode(handle, node);
        node.setSlot(handle);
        node.setOrder(order);
        siftUp(last, deadline, handle);
    }

    @Override
    public boolean remove(N node) {
        if (!node.isQueued()) {
            return false;
        }
        int handle = node.slot();
        node.setSlot(TimerNode.NO_SLOT);
        removeAt(pages.position(handle), handle);
        return true;
    }

    @Override
    public @Nullable N poll(long now) {
        if (last < ROOT || pages.deadline(ROOT) > now) {
            return null;
        }
        int handle = pages.handle(ROOT);
        N first = node(handle);
        first.setSlot(TimerNode.NO_SLOT);
        removeAt(ROOT, handle);
        return first;
    }

    /** {@return the node that is due first, which stays in the heap, or null if the heap is empty} */
    public @Nullable N peek() {
        return last < ROOT ? null : node(pages.handle(ROOT));
    }

    /** {@return exactly the first deadline, or {@link #NEVER} if the heap is empty} */
    @Override
    public long nextDeadline() {
        return last < ROOT ? NEVER : pages.deadline(ROOT);
    }

    @Override
    public int size() {
        return last - ROOT + 1;
    }

    @Override
    public void forEach(Consumer<? super N> action) {
        for (int position = ROOT; position <= last; position++) {
            action.accept(node(pages.handle(position)));
        }
    }

    /**
     * Makes room, so that adds up to the given size allocate nothing. A removal may give the room back.
     *
     * @param capacity the number of nodes to have room for
     * @throws IllegalStateException if that is 2<sup>29</sup> or more
     */
    public void ensureCapacity(int capacity) {
        if (capacity > capacity()) {
            grow(capacity);
        }
    }

    int capacity() {
        return pages.length() - ROOT;
    }

    private void removeAt(int position, int handle) {
        int vacated = last;
        int lastHandle = pages.handle(vacated);
        last--;
        pages.setNode(handle, null);
        pages.link(vacated, handle);
        if (position != vacated) {
            settle(position, pages.deadline(vacated), lastHandle);
        }
        if (pages.length() > RETAINED_LENGTH && last < pages.length() / SHRINK_FACTOR) {
            shrinkALittle();
        }
    }

    /** Fills the hole at a position with an entry that may belong above or below it. */
    private void settle(int hole, long deadline, int handle) {
        if (hole > ROOT && precedes(deadline, handle, parent(hole))) {
            siftUp(hole, deadline, handle);
        } else {
            siftDown(hole, deadline, handle);
        }
    }

    private void siftUp(int start, long deadline, int handle) {
        int hole = start;
        while (hole > ROOT && precedes(deadline, handle, parent(hole))) {
            int parent = parent(hole);
            pages.place(hole, pages.deadline(parent), pages.handle(parent));
            hole = parent;
        }
        pages.place(hole, deadline, handle);
    }

    /** It looks up the pages of each level once, which takes a fifth off draining a million nodes. */
    private void siftDown(int start, long deadline, int handle) {
        int hole = start;
        long[] holeDeadlines = pages.deadlinePage(hole);
        int[] holeHandles = pages.handlePage(hole);
        for (int first = firstChild(hole); first <= last; first = firstChild(hole)) {
            long[] childDeadlines = pages.deadlinePage(first);
            int[] childHandles = pages.handlePage(first);
            int child = earliestSibling(childDeadlines, first);
            long childDeadline = childDeadlines[offset(child)];
            if (deadline != childDeadline ? deadline < childDeadline : winsTie(handle, child)) {
                break;
            }
            int childHandle = childHandles[offset(child)];
            holeDeadlines[offset(hole)] = childDeadline;
            holeHandles[offset(hole)] = childHandle;
            pages.setPosition(childHandle, hole);
            hole = child;
            holeDeadlines = childDeadlines;
            holeHandles = childHandles;
        }
        holeDeadlines[offset(hole)] = deadline;
        holeHandles[offset(hole)] = handle;
        pages.setPosition(handle, hole);
    }

    /**
     * Which sibling is earliest cannot be predicted, so this plays them off in pairs, in a form that compiles to
     * conditional moves. Ties and incomplete families are scanned. So are the deep levels, where branches measured
     * faster: a guess starts the next level's cache miss early.
     */
    private int earliestSibling(long[] page, int first) {
        if (first + ARITY - 1 > Math.min(last, LAST_CACHED_POSITION)) {
            return scanSiblings(page, first);
        }
        int offset = offset(first);
        long a = page[offset];
        long b = page[offset + 1];
        long c = page[offset + 2];
        long d = page[offset + 3];
        long left = Math.min(a, b);
        long right = Math.min(c, d);
        if (a == b || c == d || left == right) {
            return scanSiblings(page, first);
        }
        int leftOffset = b < a ? 1 : 0;
        int rightOffset = d < c ? 3 : 2;
        return first + (right < left ? rightOffset : leftOffset);
    }

    /** It reads the earliest deadline again for each sibling. Kept in a variable, it compiles to conditional moves. */
    private int scanSiblings(long[] page, int first) {
        int earliest = offset(first);
        int pageStart = first - earliest;
        int lastSibling = Math.min(first + ARITY - 1, last) - pageStart;
        for (int sibling = earliest + 1; sibling <= lastSibling; sibling++) {
            long deadline = page[sibling];
            long other = page[earliest];
            if (deadline != other
                    ? deadline < other
                    : winsTie(pages.handle(pageStart + sibling), pageStart + earliest)) {
                earliest = sibling;
            }
        }
        return pageStart + earliest;
    }

    /** Tells whether an entry comes strictly before the one at a position. */
    private boolean precedes(long deadline, int handle, int position) {
        long other = pages.deadline(position);
        return deadline == other ? winsTie(handle, position) : deadline < other;
    }

    private boolean winsTie(int handle, int position) {
        return pages.node(handle).order() < pages.node(pages.handle(position)).order();
    }

    private static int parent(int position) {
        return (position >> 2) + 2;
    }

    private static int firstChild(int position) {
        return ARITY * (position - 2);
    }

    @SuppressWarnings("unchecked") // Only add stores nodes, and it takes an N.
    private N node(int handle) {
        return (N) pages.node(handle);
    }

    private void grow(int capacity) {
        if (capacity >= MAXIMUM_LENGTH) {
            throw new IllegalStateException(
                    "A timer heap holds fewer than " + MAXIMUM_LENGTH + " nodes, not " + capacity);
        }
        int lengthBefore = pages.length();
        try {
            while (capacity() < capacity) {
                pages.grow();
            }
        } catch (OutOfMemoryError failure) {
            while (pages.length() > Math.max(lengthBefore, HeapPages.PAGE_LENGTH)) {
                pages.dropLastPage();
            }
            throw failure;
        }
    }

    private void shrinkALittle() {
        int lastPageStart = pages.length() - HeapPages.PAGE_LENGTH;
        for (int step = 0; step < RETIREMENTS_PER_REMOVAL && highest >= lastPageStart; step++) {
            retireHighestHandle();
        }
        if (highest < lastPageStart) {
            pages.dropLastPage();
        }
    }

    /** The highest position is outside the heap, so its handle is free, and can take the highest handle's place. */
    private void retireHighestHandle() {
        int replacement = pages.handle(highest);
        int position = pages.position(highest);
        pages.link(position, replacement);
        if (position <= last) {
            TimerNode node = pages.node(highest);
            pages.setNode(highest, null);
            pages.setNode(replacement, node);
            node.setSlot(replacement);
        }
        highest--;
    }

    /** For tests: throws if the structure is broken. */
    void checkInvariants() {
        for (int position = ROOT; position <= highest; position++) {
            int handle = pages.handle(position);
            check(
                    handle >= ROOT && handle <= highest && pages.position(handle) == position,
                    "each handle appears once");
            if (position > last) {
                check(!pages.hasNode(handle), "a free handle has no node");
            } else {
                check(node(handle).slot() == handle, "a node leads to its position");
                check(
                        position == ROOT || !precedes(pages.deadline(position), handle, parent(position)),
                        "no entry precedes its parent");
            }
        }
        for (int handle = highest + 1; handle < pages.length(); handle++) {
            check(!pages.hasNode(handle), "a retired handle has no node");
        }
    }

    private static void check(boolean holds, String invariant) {
        if (!holds) {
            throw new AssertionError(invariant);
        }
    }
}
