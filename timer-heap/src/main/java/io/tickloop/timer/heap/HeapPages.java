package io.tickloop.timer.heap;

import io.tickloop.spi.TimerNode;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The four arrays of a heap, cut into pages so that growing copies at most one page and shrinking allocates nothing.
 * Reads and writes take O(1). It keeps no order and is not thread-safe.
 */
final class HeapPages {
    private static final int PAGE_SHIFT = 14;
    static final int PAGE_LENGTH = 1 << PAGE_SHIFT;

    /** The first page starts this short, and doubles until it is whole. */
    private static final int INITIAL_LENGTH = 32;

    /** A class loader allocates when it first meets a class, which must not happen in the middle of a change. */
    @SuppressWarnings("UnusedVariable")
    private static final Class<?>[] RESOLVED_EARLY = {Math.class, Objects.class};

    // What stands in for a page that was dropped.
    private static final long[] NO_LONGS = {};
    private static final int[] NO_INTS = {};
    private static final @Nullable TimerNode[] NO_NODES = {};

    // By position.
    private long[][] deadlines = {new long[INITIAL_LENGTH]};
    private int[][] handles = {new int[INITIAL_LENGTH]};

    // By handle.
    private int[][] positions = {new int[INITIAL_LENGTH]};
    private @Nullable TimerNode[][] nodes = {new TimerNode[INITIAL_LENGTH]};

    // The first pages again. Going through the directories made a small heap 60% slower, and a large one has its
    // busiest positions here.
    private long[] firstDeadlines = deadlines[0];
    private int[] firstHandles = handles[0];
    private int[] firstPositions = positions[0];

    private int length = INITIAL_LENGTH;

    /** Returns where a position or a handle lies in its page. */
    static int offset(int index) {
        return index & (PAGE_LENGTH - 1);
    }

    int length() {
        return length;
    }

    long[] deadlinePage(int position) {
        return position < PAGE_LENGTH ? firstDeadlines : deadlines[position >> PAGE_SHIFT];
    }

    int[] handlePage(int position) {
        return position < PAGE_LENGTH ? firstHandles : handles[position >> PAGE_SHIFT];
    }

    long deadline(int position) {
        return deadlinePage(position)[offset(position)];
    }

    int handle(int position) {
        return handlePage(position)[offset(position)];
    }

    int position(int handle) {
        return positionPage(handle)[offset(handle)];
    }

    boolean hasNode(int handle) {
        return nodes[handle >> PAGE_SHIFT][offset(handle)] != null;
    }

    TimerNode node(int handle) {
        return Objects.requireNonNull(nodes[handle >> PAGE_SHIFT][offset(handle)]);
    }

    void setNode(int handle, @Nullable TimerNode node) {
        nodes[handle >> PAGE_SHIFT][offset(handle)] = node;
    }

    void place(int position, long deadline, int handle) {
        deadlinePage(position)[offset(position)] = deadline;
        link(position, handle);
    }

    /** Makes a position and a handle lead to each other. */
    void link(int position, int handle) {
        handlePage(position)[offset(position)] = handle;
        setPosition(handle, position);
    }

    void setPosition(int handle, int position) {
        positionPage(handle)[offset(handle)] = position;
    }

    /** Doubles the first page or adds another. Running out of memory changes nothing. */
    void grow() {
        if (length < PAGE_LENGTH) {
            int doubled = 2 * length;
            setPage(
                    0,
                    Arrays.copyOf(deadlines[0], doubled),
                    Arrays.copyOf(handles[0], doubled),
                    Arrays.copyOf(positions[0], doubled),
                    Arrays.copyOf(nodes[0], doubled));
            firstDeadlines = deadlines[0];
            firstHandles = handles[0];
            firstPositions = positions[0];
            length = doubled;
            return;
        }
        int page = length >> PAGE_SHIFT;
        if (page == nodes.length) {
            // The directory that is tested grows last, so a failure part of the way is made up for next time.
            deadlines = Arrays.copyOf(deadlines, 2 * page);
            handles = Arrays.copyOf(handles, 2 * page);
            positions = Arrays.copyOf(positions, 2 * page);
            nodes = Arrays.copyOf(nodes, 2 * page);
        }
        setPage(page, new long[PAGE_LENGTH], new int[PAGE_LENGTH], new int[PAGE_LENGTH], new TimerNode[PAGE_LENGTH]);
        length += PAGE_LENGTH;
    }

    /** Lets go of the last page, which is not the first. */
    void dropLastPage() {
        length -= PAGE_LENGTH;
        setPage(length >> PAGE_SHIFT, NO_LONGS, NO_INTS, NO_INTS, NO_NODES);
    }

    /** It tests the length, because a test of the handle could not be predicted. */
    private int[] positionPage(int handle) {
        return length <= PAGE_LENGTH ? firstPositions : positions[handle >> PAGE_SHIFT];
    }

    private void setPage(
            int page, long[] newDeadlines, int[] newHandles, int[] newPositions, @Nullable TimerNode[] newNodes) {
        deadlines[page] = newDeadlines;
        handles[page] = newHandles;
        positions[page] = newPositions;
        nodes[page] = newNodes;
    }
}
