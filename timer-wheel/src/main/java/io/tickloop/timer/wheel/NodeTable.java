package io.tickloop.timer.wheel;

import io.tickloop.spi.TimerNode;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives each node an {@code int} handle, so that everything else in the wheel can move primitives. Every operation on
 * one handle is O(1), amortised for {@link #tryClaim}, and only {@link #grow} allocates. It keeps no order and is not
 * thread-safe.
 *
 * <p>A handle is free, live or cancelled. A cancelled one has lost its node, but an entry still names it, so it stays
 * taken until whoever meets that entry releases it.
 *
 * <p>Handles are given out in rising order, lap after lap, and not from a free list. Stores of references then fall on
 * neighbouring cards of the card table. In random order, each would make G1 scan a card of its own.
 *
 * <p>The table lies in pages. To shrink, it lowers its <em>limit</em>, from which on it gives out no handles, and drops
 * the pages beyond as they become free.
 */
final class NodeTable {
    static final int NO_HANDLE = -1;

    /** Each access reads a page's header. With pages of 1,024, those reads missed the cache. */
    private static final int PAGE_SHIFT = 14;

    static final int PAGE_LENGTH = 1 << PAGE_SHIFT;

    /** The first page starts this short, and doubles until it is whole. */
    private static final int INITIAL_LENGTH = 1024;

    /** A node's slot is its handle plus this, which is above every slot of a heap. */
    private static final int FIRST_SLOT = 1 << 30;

    private static final int WORD_SHIFT = 6;
    private static final int WORDS_PER_PAGE = PAGE_LENGTH >> WORD_SHIFT;

    // What stands in for a page that was dropped.
    private static final @Nullable TimerNode[] NO_NODES = {};
    private static final long[] NO_BITS = {};

    private @Nullable TimerNode[][] nodes = {NO_NODES};

    // One bit for each handle. Unlike the nodes, these stay in the cache.
    private long[][] taken = {NO_BITS};
    private long[][] cancelled = {NO_BITS};

    /** For each page, how many of its handles are marked as taken. */
    private int[] takenCounts = {0};

    private int length;
    private int limit;
    private int capacity;

    /** The first handle of the word of bits from which handles are being given out. */
    private int cursor;

    /** The handles of that word that are yet to be given out. They are marked as taken beforehand, all at once. */
    private long freeAtCursor;

    private int liveCount;
    private int cancelledCount;

    static boolean holds(TimerNode node) {
        return node.slot() >= FIRST_SLOT;
    }

    static int handleOf(TimerNode node) {
        return node.slot() - FIRST_SLOT;
    }

    /** A fifth of the handles are spare, for the entries of cancelled nodes. A small table affords half. */
    static int capacityOf(int handles) {
        return handles - Math.max(handles / 5, Math.min(handles / 2, PAGE_LENGTH));
    }

    /** Returns how many live nodes it is meant for, at its present limit. */
    int capacity() {
        return capacity;
    }

    int liveCount() {
        return liveCount;
    }

    int cancelledCount() {
        return cancelledCount;
    }

    int length() {
        return length;
    }

    int limit() {
        return limit;
    }

    /** Returns the limit that {@link #grow} would set. */
    int nextLimit() {
        return limit < PAGE_LENGTH ? Math.max(INITIAL_LENGTH, 2 * limit) : limit + PAGE_LENGTH;
    }

    /** Raises the limit. Running out of memory changes nothing. */
    void grow() {
        int next = nextLimit();
        if (next <= PAGE_LENGTH) {
            int words = next >> WORD_SHIFT;
            setPage(
                    0,
                    Arrays.copyOf(nodes[0], next),
                    Arrays.copyOf(taken[0], words),
                    Arrays.copyOf(cancelled[0], words));
        } else if (next > length) {
            addPage();
        }
        limit = next;
        capacity = capacityOf(limit);
        length = Math.max(length, next);
    }

    /** Lowers the limit to so many handles, rounded down to whole pages. */
    void lowerLimit(int handles) {
        limit = handles & -PAGE_LENGTH;
        capacity = capacityOf(limit);
        taken[page(cursor)][word(cursor)] &= ~freeAtCursor;
        takenCounts[page(cursor)] -= Long.bitCount(freeAtCursor);
        freeAtCursor = 0;
        cursor = 0;
    }

    boolean dropLastPageIfRetired() {
        if (length == limit || takenCounts[page(length - 1)] != 0) {
            return false;
        }
        length -= PAGE_LENGTH;
        setPage(page(length), NO_NODES, NO_BITS, NO_BITS);
        return true;
    }

    /** Returns the node's new handle, or {@link #NO_HANDLE} if all below the limit are taken. */
    int tryClaim(TimerNode node) {
        if (freeAtCursor == 0 && !findFreeWord()) {
            return NO_HANDLE;
        }
        int handle = cursor + Long.numberOfTrailingZeros(freeAtCursor);
        freeAtCursor &= freeAtCursor - 1;
        nodes[page(handle)][offset(handle)] = node;
        node.setSlot(FIRST_SLOT + handle);
        liveCount++;
        return handle;
    }

    /** Exchanges a live handle beyond the limit for one below it, if one is free. Returns the handle to use. */
    int relocate(int handle) {
        int replacement = handle < limit ? NO_HANDLE : tryClaim(node(handle));
        if (replacement == NO_HANDLE) {
            return handle;
        }
        forget(handle);
        free(handle);
        return replacement;
    }

    TimerNode node(int handle) {
        return Objects.requireNonNull(nodes[page(handle)][offset(handle)]);
    }

    /** Returns the order of a handle's node, or 0 if the handle is cancelled. */
    long order(int handle) {
        TimerNode node = nodes[page(handle)][offset(handle)];
        return node == null ? 0 : node.order();
    }

    /** Brings the start of a handle's node into the cache, and returns a number that means nothing. */
    long fetch(int handle) {
        TimerNode node = nodes[page(handle)][offset(handle)];
        return node == null ? 0 : node.slot() + node.order(); // They may lie in two cache lines.
    }

    /** Takes the node of a live handle whose entry is gone. */
    TimerNode take(int handle) {
        TimerNode node = node(handle);
        node.setSlot(TimerNode.NO_SLOT);
        forget(handle);
        free(handle);
        return node;
    }

    /** Lets go of a node whose entry stays where it is. */
    void cancel(TimerNode node) {
        int handle = handleOf(node);
        node.setSlot(TimerNode.NO_SLOT);
        forget(handle);
        cancelled[page(handle)][word(handle)] |= 1L << handle;
        cancelledCount++;
    }

    /** Returns 1 if a handle is cancelled, otherwise 0. */
    int cancelledBit(int handle) {
        return (int) (cancelled[page(handle)][word(handle)] >>> handle) & 1;
    }

    boolean isCancelled(int handle) {
        return cancelledBit(handle) != 0;
    }

    /** Frees a cancelled handle whose entry is gone. */
    void release(int handle) {
        cancelled[page(handle)][word(handle)] &= ~(1L << handle);
        cancelledCount--;
        free(handle);
    }

    /** Frees a handle if it is cancelled, and tells whether it was. The caller then drops its entry. */
    boolean releaseIfCancelled(int handle) {
        if (cancelledCount == 0 || !isCancelled(handle)) {
            return false;
        }
        release(handle);
        return true;
    }

    boolean isFree(int handle) {
        long promised = (handle & -Long.SIZE) == cursor ? freeAtCursor : 0;
        return ((promised | ~taken[page(handle)][word(handle)]) & (1L << handle)) != 0;
    }

    void forEach(Consumer<TimerNode> action) {
        for (int first = 0; first < length; first += PAGE_LENGTH) {
            for (TimerNode node : nodes[page(first)]) {
                if (node != null) {
                    action.accept(node);
                }
            }
        }
    }

    private void addPage() {
        int page = page(length);
        if (page == takenCounts.length) {
            // The directory that is tested grows last, so a failure part of the way is made up for next time.
            nodes = Arrays.copyOf(nodes, 2 * page);
            taken = Arrays.copyOf(taken, 2 * page);
            cancelled = Arrays.copyOf(cancelled, 2 * page);
            takenCounts = Arrays.copyOf(takenCounts, 2 * page);
        }
        setPage(page, new TimerNode[PAGE_LENGTH], new long[WORDS_PER_PAGE], new long[WORDS_PER_PAGE]);
    }

    /** Moves the cursor on, by one lap at most. It steps over full pages, so even a whole lap is short. */
    private boolean findFreeWord() {
        for (int passed = 0; passed <= limit; ) {
            int stride = takenCounts[page(cursor)] == PAGE_LENGTH ? PAGE_LENGTH - offset(cursor) : Long.SIZE;
            passed += stride;
            cursor = cursor + stride == limit ? 0 : cursor + stride;
            freeAtCursor = ~taken[page(cursor)][word(cursor)];
            if (freeAtCursor != 0) {
                taken[page(cursor)][word(cursor)] = -1L;
                takenCounts[page(cursor)] += Long.bitCount(freeAtCursor);
                return true;
            }
        }
        return false;
    }

    private void forget(int handle) {
        nodes[page(handle)][offset(handle)] = null;
        liveCount--;
    }

    private void free(int handle) {
        taken[page(handle)][word(handle)] &= ~(1L << handle);
        takenCounts[page(handle)]--;
    }

    private void setPage(int page, @Nullable TimerNode[] newNodes, long[] newTaken, long[] newCancelled) {
        nodes[page] = newNodes;
        taken[page] = newTaken;
        cancelled[page] = newCancelled;
    }

    private static int page(int handle) {
        return handle >> PAGE_SHIFT;
    }

    private static int offset(int handle) {
        return handle & (PAGE_LENGTH - 1);
    }

    private static int word(int handle) {
        return offset(handle) >> WORD_SHIFT;
    }
}
