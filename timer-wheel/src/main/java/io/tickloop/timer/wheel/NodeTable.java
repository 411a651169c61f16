package io.tickloop.timer.wheel;

import io.tickloop.spi.TimerNode;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives each node a handle, so that everything else in the wheel can move primitives. Every operation on one handle is
 * O(1), amortised for {@link #tryClaim}. It keeps no order and is not thread-safe.
 *
 * <p>A handle is free, live or cancelled. A cancelled one has lost its node, but an entry still names it, so it stays
 * taken until whoever meets that entry releases it.
 *
 * <p>Handles are given out in rising order, lap after lap, and not from a free list. Stores of references then fall on
 * neighbouring cards of the card table. In random order, each would make G1 scan a card of its own.
 */
final class NodeTable {
    static final int NO_HANDLE = -1;

    /** A node's slot is its handle plus this, which is above every slot of a heap. */
    private static final int FIRST_SLOT = 1 << 30;

    private static final int WORD_SHIFT = 6;

    private @Nullable TimerNode[] nodes = {};

    // One bit for each handle. Unlike the nodes, these stay in the cache.
    private long[] free = {};
    private long[] cancelled = {};

    private int currentWord;
    private int liveCount;
    private int cancelledCount;

    static boolean holds(TimerNode node) {
        return node.slot() >= FIRST_SLOT;
    }

    static int handleOf(TimerNode node) {
        return node.slot() - FIRST_SLOT;
    }

    int liveCount() {
        return liveCount;
    }

    int cancelledCount() {
        return cancelledCount;
    }

    int length() {
        return nodes.length;
    }

    /** Rounds a number of handles up to whole words. */
    static int lengthFor(int handles) {
        return (handles + Long.SIZE - 1) & -Long.SIZE;
    }

    /** Grows to a length that {@link #lengthFor} gave. */
    void reserve(int length) {
        int oldWords = free.length;
        int words = length >> WORD_SHIFT;
        long[] newFree = Arrays.copyOf(free, words);
        long[] newCancelled = Arrays.copyOf(cancelled, words);
        nodes = Arrays.copyOf(nodes, length);
        free = newFree;
        cancelled = newCancelled;
        Arrays.fill(free, oldWords, words, -1L);
    }

    /** Returns the node's new handle, or {@link #NO_HANDLE} at the end of a lap. The next call starts a new lap. */
    int tryClaim(TimerNode node) {
        while (free[currentWord] == 0) {
            currentWord++;
            if (currentWord == free.length) {
                currentWord = 0;
                return NO_HANDLE;
            }
        }
        long word = free[currentWord];
        int handle = (currentWord << WORD_SHIFT) + Long.numberOfTrailingZeros(word);
        free[currentWord] = word & (word - 1);
        nodes[handle] = node;
        node.setSlot(FIRST_SLOT + handle);
        liveCount++;
        return handle;
    }

    TimerNode node(int handle) {
        return Objects.requireNonNull(nodes[handle]);
    }

    /** Takes the node of a live handle whose entry is gone. */
    TimerNode take(int handle) {
        TimerNode node = node(handle);
        forget(node, handle);
        free[handle >> WORD_SHIFT] |= 1L << handle;
        return node;
    }

    /** Lets go of a node whose entry stays where it is. */
    void cancel(TimerNode node) {
        int handle = handleOf(node);
        forget(node, handle);
        cancelled[handle >> WORD_SHIFT] |= 1L << handle;
        cancelledCount++;
    }

    boolean isCancelled(int handle) {
        return (cancelled[handle >> WORD_SHIFT] & (1L << handle)) != 0;
    }

    /** Frees a cancelled handle whose entry is gone. */
    void release(int handle) {
        cancelled[handle >> WORD_SHIFT] &= ~(1L << handle);
        free[handle >> WORD_SHIFT] |= 1L << handle;
        cancelledCount--;
    }

    /** Releases a handle if it is cancelled, and tells whether it was. The caller then drops its entry. */
    boolean releaseIfCancelled(int handle) {
        if (cancelledCount == 0 || !isCancelled(handle)) {
            return false;
        }
        release(handle);
        return true;
    }

    boolean isFree(int handle) {
        return (free[handle >> WORD_SHIFT] & (1L << handle)) != 0;
    }

    void forEach(Consumer<TimerNode> action) {
        for (TimerNode node : nodes) {
            if (node != null) {
                action.accept(node);
            }
        }
    }

    private void forget(TimerNode node, int handle) {
        nodes[handle] = null;
        node.setSlot(TimerNode.NO_SLOT);
        liveCount--;
    }
}
