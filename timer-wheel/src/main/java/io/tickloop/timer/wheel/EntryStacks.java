package io.tickloop.timer.wheel;

import java.util.Arrays;

/**
 * Any number of stacks of (key, handle) entries, in chunks from one pool. A push or pop takes O(1), allocates nothing
 * and stores no reference. It is not thread-safe.
 *
 * <p>A stack is just the index of its top entry, or {@link #EMPTY}; each change returns the new one. Only a stack's top
 * chunk can be partly filled, so the pool can be sized for the worst case beforehand.
 */
final class EntryStacks {
    static final int EMPTY = -1;
    static final int CHUNK_SHIFT = 4;
    static final int CHUNK_SIZE = 1 << CHUNK_SHIFT;

    private static final int OFFSET_MASK = CHUNK_SIZE - 1;
    private static final int NO_CHUNK = -1;

    private long[] keys = {};
    private int[] handles = {};

    /** For a chunk in use, the stack beneath it. For a free one, the next free chunk. */
    private int[] beneath = {};

    private int firstFree = NO_CHUNK;

    /** Makes room for so many entries, spread in any way over so many stacks. It must not ask for less than before. */
    void reserve(int entries, int stacks) {
        int oldChunks = beneath.length;
        int chunks = entries / CHUNK_SIZE + Math.min(entries, stacks) + 1;
        long[] newKeys = Arrays.copyOf(keys, chunks * CHUNK_SIZE);
        int[] newHandles = Arrays.copyOf(handles, chunks * CHUNK_SIZE);
        beneath = Arrays.copyOf(beneath, chunks);
        keys = newKeys;
        handles = newHandles;
        for (int chunk = chunks - 1; chunk >= oldChunks; chunk--) {
            free(chunk);
        }
    }

    long key(int stack) {
        return keys[stack];
    }

    int handle(int stack) {
        return handles[stack];
    }

    int push(int stack, long key, int handle) {
        int top = stack + 1;
        if ((top & OFFSET_MASK) == 0) {
            int chunk = firstFree;
            firstFree = beneath[chunk];
            beneath[chunk] = stack;
            top = chunk << CHUNK_SHIFT;
        }
        keys[top] = key;
        handles[top] = handle;
        return top;
    }

    int pop(int stack) {
        int rest = rest(stack);
        if ((stack & OFFSET_MASK) == 0) {
            free(stack >> CHUNK_SHIFT);
        }
        return rest;
    }

    /** Returns the stack under the top entry, and changes nothing. */
    int rest(int stack) {
        return (stack & OFFSET_MASK) == 0 ? beneath[stack >> CHUNK_SHIFT] : stack - 1;
    }

    /** Tells whether a stack that is not empty has at most {@link #CHUNK_SIZE} entries. */
    boolean fitsOneChunk(int stack) {
        return beneath[stack >> CHUNK_SHIFT] == EMPTY;
    }

    /** Drops the entries of cancelled nodes, in place, and returns what is left. */
    int sweep(int stack, NodeTable table) {
        int top = stack;
        for (int entry = stack; entry != EMPTY; ) {
            int following = rest(entry);
            if (table.isCancelled(handles[entry])) {
                table.release(handles[entry]);
                keys[entry] = keys[top];
                handles[entry] = handles[top];
                top = pop(top);
            }
            entry = following;
        }
        return top;
    }

    private void free(int chunk) {
        beneath[chunk] = firstFree;
        firstFree = chunk;
    }
}
