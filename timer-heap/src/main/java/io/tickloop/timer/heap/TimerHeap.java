package io.tickloop.timer.heap;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An indexed 4-ary min-heap of timers. Adding, moving, removing and expiring a node take O(log n); {@link
 * #nextDeadline}, which is exact, and a poll that finds nothing take O(1). Nodes come out by deadline, equal deadlines
 * by order. It is not thread-safe.
 *
 * <p>It takes 20 bytes for each node that it has room for, and allocates only to grow, or to shrink once it is less
 * than a sixty-fourth full. An operation that runs out of memory changes nothing. Its slots are below 2<sup>30</sup>.
 *
 * @param <N> the type of its nodes
 */
public final class TimerHeap<N extends TimerNode> implements TimerQueue<N> {
    /*
     * A node keeps one handle, which is its slot, while it moves about the heap. Sifting therefore writes only
     * primitives: it pays no garbage collector's write barrier, and touches a node only to break a tie.
     *
     * "handles" is a permutation. Positions up to "size" are the heap, and those after it hold the free handles.
     */

    /** Leaves 0 to mean no slot, and puts each four siblings in one cache line behind a 16-byte array header. */
    private static final int ROOT = 1;

    private static final int ARITY = 4;

    /** Arrays are this much shorter than a round number, so that their headers do not spill into another G1 region. */
    private static final int HEADER_ALLOWANCE = 8;

    private static final int INITIAL_LENGTH = 32 - HEADER_ALLOWANCE;
    private static final int DOUBLING_LIMIT = 1 << 20;
    private static final int MAXIMUM_LENGTH = 1 << 29;

    /** Arrays up to this length are kept, so that a modest heap can fill and drain without allocating. */
    private static final int RETAINED_LENGTH = 1 << 14;

    /** Shrinking this late, in one step, makes a drain allocate a third of a byte for each node. */
    private static final int SHRINK_FACTOR = 64;

    /** Positions up to this one are likely to be in the cache. */
    private static final int LAST_CACHED_POSITION = 1 << 15;

    // By position.
    private long[] deadlines = new long[INITIAL_LENGTH];
    private int[] handles = withIdentity(new int[INITIAL_LENGTH], 0);

    // By handle.
    private int[] positions = new int[INITIAL_LENGTH];
    private @Nullable TimerNode[] nodes = new TimerNode[INITIAL_LENGTH];

    private int size;
    private int shrinkAtSize;

    /** Creates an empty heap. */
    public TimerHeap() {}

    @Override
    public void add(N node, long deadline, long order) {
        if (node.isQueued()) {
            node.setOrder(order);
            settle(positions[node.slot()], deadline, node.slot());
            return;
        }
        ensureCapacity(size + 1);
        size++;
        int handle = handles[size];
        nodes[handle] = node;
        node.setSlot(handle);
        node.setOrder(order);
        siftUp(size, deadline, handle);
    }

    @Override
    public boolean remove(N node) {
        if (!node.isQueued()) {
            return false;
        }
        shrinkIfSparse();
        removeAt(positions[node.slot()], node.slot());
        node.setSlot(TimerNode.NO_SLOT);
        return true;
    }

    @Override
    public @Nullable N poll(long now) {
        if (size == 0 || deadlines[ROOT] > now) {
            return null;
        }
        shrinkIfSparse();
        int handle = handles[ROOT];
        N first = node(handle);
        first.setSlot(TimerNode.NO_SLOT);
        removeAt(ROOT, handle);
        return first;
    }

    /** {@return the node that is due first, which stays in the heap, or null if the heap is empty} */
    public @Nullable N peek() {
        return size == 0 ? null : node(handles[ROOT]);
    }

    /** {@return exactly the first deadline, or {@link #NEVER} if the heap is empty} */
    @Override
    public long nextDeadline() {
        return size == 0 ? NEVER : deadlines[ROOT];
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void forEach(Consumer<? super N> action) {
        for (int position = ROOT; position <= size; position++) {
            action.accept(node(handles[position]));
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
        return handles.length - ROOT;
    }

    private void removeAt(int position, int handle) {
        int last = size;
        int lastHandle = handles[last];
        size--;
        nodes[handle] = null;
        handles[last] = handle;
        if (position != last) {
            settle(position, deadlines[last], lastHandle);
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
            place(hole, deadlines[parent], handles[parent]);
            hole = parent;
        }
        place(hole, deadline, handle);
    }

    private void siftDown(int start, long deadline, int handle) {
        int hole = start;
        while (firstChild(hole) <= size) {
            int child = earliestSibling(firstChild(hole));
            if (precedes(deadline, handle, child)) {
                break;
            }
            place(hole, deadlines[child], handles[child]);
            hole = child;
        }
        place(hole, deadline, handle);
    }

    /**
     * Which sibling is earliest cannot be predicted, so this plays them off in pairs, in a form that compiles to
     * conditional moves. Ties and incomplete families are scanned. So are the deep levels, where branches measured
     * faster: a guess starts the next level's cache miss early.
     */
    private int earliestSibling(int first) {
        if (first + ARITY - 1 > Math.min(size, LAST_CACHED_POSITION)) {
            return scanSiblings(first);
        }
        long a = deadlines[first];
        long b = deadlines[first + 1];
        long c = deadlines[first + 2];
        long d = deadlines[first + 3];
        long left = Math.min(a, b);
        long right = Math.min(c, d);
        if (a == b || c == d || left == right) {
            return scanSiblings(first);
        }
        int leftOffset = b < a ? 1 : 0;
        int rightOffset = d < c ? 3 : 2;
        return first + (right < left ? rightOffset : leftOffset);
    }

    private int scanSiblings(int first) {
        int earliest = first;
        int last = Math.min(first + ARITY - 1, size);
        for (int sibling = first + 1; sibling <= last; sibling++) {
            if (precedes(deadlines[sibling], handles[sibling], earliest)) {
                earliest = sibling;
            }
        }
        return earliest;
    }

    /** Tells whether an entry comes strictly before the one at a position. */
    private boolean precedes(long deadline, int handle, int position) {
        long other = deadlines[position];
        if (deadline != other) {
            return deadline < other;
        }
        return node(handle).order() < node(handles[position]).order();
    }

    private void place(int position, long deadline, int handle) {
        deadlines[position] = deadline;
        handles[position] = handle;
        positions[handle] = position;
    }

    private static int parent(int position) {
        return (position + 2) >> 2;
    }

    private static int firstChild(int position) {
        return ARITY * position - 2;
    }

    @SuppressWarnings("unchecked") // Only add stores nodes, and it takes an N.
    private N node(int handle) {
        return (N) Objects.requireNonNull(nodes[handle]);
    }

    private void grow(int capacity) {
        int length = lengthFor(capacity);
        replaceArrays(
                Arrays.copyOf(deadlines, length),
                withIdentity(Arrays.copyOf(handles, length), handles.length),
                Arrays.copyOf(positions, length),
                Arrays.copyOf(nodes, length));
    }

    /** Comes before a removal, so that running out of memory here loses no node. */
    private void shrinkIfSparse() {
        if (size <= shrinkAtSize) {
            shrink();
        }
    }

    /** Gives each node its position as its new handle, since the old one may lie beyond the shorter arrays. */
    private void shrink() {
        int length = lengthFor(size);
        long[] newDeadlines = Arrays.copyOf(deadlines, length);
        int[] newHandles = withIdentity(new int[length], 0);
        int[] newPositions = newHandles.clone();
        @Nullable TimerNode[] newNodes = new TimerNode[length];
        for (int position = ROOT; position <= size; position++) {
            N node = node(handles[position]);
            node.setSlot(position);
            newNodes[position] = node;
        }
        replaceArrays(newDeadlines, newHandles, newPositions, newNodes);
    }

    private void replaceArrays(
            long[] newDeadlines, int[] newHandles, int[] newPositions, @Nullable TimerNode[] newNodes) {
        deadlines = newDeadlines;
        handles = newHandles;
        positions = newPositions;
        nodes = newNodes;
        shrinkAtSize = nodes.length > RETAINED_LENGTH ? nodes.length / SHRINK_FACTOR - HEADER_ALLOWANCE : 0;
    }

    /** Lengths double at first, then grow by a quarter, which bounds the slack of a large heap. */
    private static int lengthFor(int capacity) {
        if (capacity >= MAXIMUM_LENGTH) {
            throw new IllegalStateException(
                    "A timer heap holds fewer than " + MAXIMUM_LENGTH + " nodes, not " + capacity);
        }
        int round = INITIAL_LENGTH + HEADER_ALLOWANCE;
        while (round - HEADER_ALLOWANCE - ROOT < capacity) {
            round += round < DOUBLING_LIMIT ? round : round / 4;
        }
        return Math.min(round - HEADER_ALLOWANCE, MAXIMUM_LENGTH);
    }

    private static int[] withIdentity(int[] array, int from) {
        for (int index = from; index < array.length; index++) {
            array[index] = index;
        }
        return array;
    }

    /** For tests: throws if the structure is broken. */
    void checkInvariants() {
        boolean[] seen = new boolean[handles.length];
        for (int position = ROOT; position < handles.length; position++) {
            int handle = handles[position];
            check(handle >= ROOT && !seen[handle], "each handle appears once");
            seen[handle] = true;
            if (position > size) {
                check(nodes[handle] == null, "a free handle has no node");
            } else {
                check(positions[handle] == position && node(handle).slot() == handle, "a node leads to its position");
                check(
                        position == ROOT || !precedes(deadlines[position], handle, parent(position)),
                        "no entry precedes its parent");
            }
        }
    }

    private static void check(boolean holds, String invariant) {
        if (!holds) {
            throw new AssertionError(invariant);
        }
    }
}
