package io.tickloop.timer.common;

import io.tickloop.spi.TimerNode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The fields of all entries, 20 bytes each, in pages so that growing copies at most one page and shrinking allocates
 * nothing. Reads and writes take O(1). It keeps no order and is not thread-safe.
 */
final class EntryPages {
    private static final int PAGE_SHIFT = 12;
    static final int PAGE_LENGTH = 1 << PAGE_SHIFT;

    /** The first page starts this short, and doubles until it is whole. */
    private static final int INITIAL_LENGTH = 8;

    // What stands in for a page that was dropped.
    private static final @Nullable TimerNode[] NO_NODES = {};
    private static final long[] NO_DEADLINES = {};
    private static final int[] NO_LINKS = {};

    private @Nullable TimerNode[][] nodes = {new TimerNode[INITIAL_LENGTH]};
    private long[][] deadlines = {new long[INITIAL_LENGTH]};

    /** An entry's two links are adjacent, so that unlinking misses the cache once to read both. */
    private int[][] links = {new int[2 * INITIAL_LENGTH]};

    private int length = INITIAL_LENGTH;

    int length() {
        return length;
    }

    @Nullable
    TimerNode node(int entry) {
        return nodes[entry >> PAGE_SHIFT][offset(entry)];
    }

    void setNode(int entry, @Nullable TimerNode node) {
        nodes[entry >> PAGE_SHIFT][offset(entry)] = node;
    }

    long deadline(int entry) {
        return deadlines[entry >> PAGE_SHIFT][offset(entry)];
    }

    void setDeadline(int entry, long deadline) {
        deadlines[entry >> PAGE_SHIFT][offset(entry)] = deadline;
    }

    int previous(int entry) {
        return links[entry >> PAGE_SHIFT][2 * offset(entry)];
    }

    void setPrevious(int entry, int previous) {
        links[entry >> PAGE_SHIFT][2 * offset(entry)] = previous;
    }

    int next(int entry) {
        return links[entry >> PAGE_SHIFT][2 * offset(entry) + 1];
    }

    void setNext(int entry, int next) {
        links[entry >> PAGE_SHIFT][2 * offset(entry) + 1] = next;
    }

    /** Doubles the first page or adds another. Running out of memory changes nothing. */
    void grow() {
        if (length < PAGE_LENGTH) {
            int doubled = 2 * length;
            setPage(
                    0,
                    Arrays.copyOf(nodes[0], doubled),
                    Arrays.copyOf(deadlines[0], doubled),
                    Arrays.copyOf(links[0], 2 * doubled));
            length = doubled;
            return;
        }
        int page = length >> PAGE_SHIFT;
        if (page == links.length) {
            // The directory that is tested grows last, so a failure part of the way is made up for next time.
            nodes = Arrays.copyOf(nodes, 2 * page);
            deadlines = Arrays.copyOf(deadlines, 2 * page);
            links = Arrays.copyOf(links, 2 * page);
        }
        setPage(page, new TimerNode[PAGE_LENGTH], new long[PAGE_LENGTH], new int[2 * PAGE_LENGTH]);
        length += PAGE_LENGTH;
    }

    /** Lets go of the last page, which is not the first. */
    void dropLastPage() {
        length -= PAGE_LENGTH;
        setPage(length >> PAGE_SHIFT, NO_NODES, NO_DEADLINES, NO_LINKS);
    }

    private void setPage(int page, @Nullable TimerNode[] newNodes, long[] newDeadlines, int[] newLinks) {
        nodes[page] = newNodes;
        deadlines[page] = newDeadlines;
        links[page] = newLinks;
    }

    private static int offset(int entry) {
        return entry & (PAGE_LENGTH - 1);
    }
}
