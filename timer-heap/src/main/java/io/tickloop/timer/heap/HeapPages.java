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
    private static final int PAGE_SHIFT = 12;
    static final int PAGE_LENGTH = 1 << PAGE_SHIFT;

    /** The first page starts this short, and doubles until it is whole. */
    private static final int INITIAL_LENGTH = 32;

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

    private int length = INITIAL_LENGTH;

    /** Returns where a position or a handle lies in its page. */
    static int offset(int index) {
        return index & (PAGE_LENGTH - 1);
    }

    int length() {
        return length;
    }

    long[] deadlinePage(int position) {
        return deadlines[position >> PAGE_SHIFT];
    }

    long deadline(int position) {
        return deadlinePage(position)[offset(position)];
    }

    int handle(int position) {
        return handles[position >> PAGE_SHIFT][offset(position)];
    }

    int position(int handle) {
        return positions[handle >> PAGE_SHIFT][offset(handle)];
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
        handles[position >> PAGE_SHIFT][offset(position)] = handle;
        positions[handle >> PAGE_SHIFT][offset(handle)] = position;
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

    private void setPage(
            int page, long[] newDeadlines, int[] newHandles, int[] newPositions, @Nullable TimerNode[] newNodes) {
        deadlines[page] = newDeadlines;
        handles[page] = newHandles;
        positions[page] = newPositions;
        nodes[page] = newNodes;
    }
}
