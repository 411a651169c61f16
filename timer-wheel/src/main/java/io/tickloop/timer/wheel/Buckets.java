package io.tickloop.timer.wheel;

import static io.tickloop.timer.wheel.EntryStacks.EMPTY;

import java.util.Arrays;

/**
 * The levels of a hierarchical wheel over all {@code long} keys. An add takes O(1), and an entry moves down at most
 * once for each of the 11 levels. Entries come out in groups of rising keys, unsorted within a group. It is not
 * thread-safe.
 *
 * <p>No key is below the <em>cursor</em>. Read as a number of 6-bit digits, a key lies at the level of the highest
 * digit in which it differs from the cursor, in the bucket of its own digit there. So the buckets, taken level by level
 * from the lowest, cover rising ranges of keys, and a bucket of level 0 covers a single key. The cursor may move
 * anywhere inside the first occupied bucket without disturbing the others, so it jumps, and never ticks.
 */
final class Buckets {
    private static final int DIGIT_BITS = 6;
    private static final int DIGITS = 1 << DIGIT_BITS;
    private static final int LEVELS = (Long.SIZE + DIGIT_BITS - 1) / DIGIT_BITS;

    static final int COUNT = LEVELS * DIGITS;

    private final EntryStacks stacks;
    private final NodeTable table;

    // By bucket. A minimum is a lower bound, since it may be that of a cancelled entry.
    private final int[] contents = new int[COUNT];
    private final long[] minimums = new long[COUNT];

    /** For each level, a bit for each bucket that has entries. */
    private final long[] occupiedDigits = new long[LEVELS];

    private int occupiedLevels;
    private long cursor = Long.MIN_VALUE;

    Buckets(EntryStacks stacks, NodeTable table) {
        this.stacks = stacks;
        this.table = table;
        Arrays.fill(contents, EMPTY);
    }

    long cursor() {
        return cursor;
    }

    boolean isEmpty() {
        return occupiedLevels == 0;
    }

    /** Adds an entry whose key is not below the cursor. */
    void add(long key, int handle) {
        int bucket = bucketOf(key);
        int stack = contents[bucket];
        if (stack == EMPTY) {
            minimums[bucket] = key;
            occupiedDigits[bucket / DIGITS] |= 1L << bucket;
            occupiedLevels |= 1 << (bucket / DIGITS);
        } else {
            minimums[bucket] = Math.min(minimums[bucket], key);
        }
        contents[bucket] = stacks.push(stack, key, handle);
    }

    /**
     * Returns a lower bound of the keys, or {@code Long.MAX_VALUE} if there are none. It comes from a bucket that has a
     * live entry, so that cancelled timers cause one needless wake-up at most.
     */
    long lowerBound() {
        while (!isEmpty()) {
            int bucket = first();
            if (!table.releaseIfCancelled(stacks.handle(contents[bucket]))) {
                return minimums[bucket];
            }
            replace(bucket, stacks.pop(contents[bucket]));
        }
        return Long.MAX_VALUE;
    }

    /**
     * Splits the first bucket until it is small or has a single key, and so is a group to take.
     *
     * @return false if no key can be at or below the limit
     */
    boolean findGroup(long limit) {
        while (!isEmpty()) {
            int bucket = first();
            if (minimums[bucket] > limit) {
                return false;
            }
            if (bucket < DIGITS || stacks.fitsOneChunk(contents[bucket])) {
                return true;
            }
            cursor = minimums[bucket];
            addAll(detach(bucket));
        }
        return false;
    }

    /** Tells whether the group that was found has more than a chunk of entries, which then all have one key. */
    boolean isGroupCrowded() {
        return !stacks.fitsOneChunk(contents[first()]);
    }

    /**
     * Takes a chunk of entries at most from the group that was found. Those at or below the limit go to the sink, and
     * the others to lower levels.
     */
    void takeGroup(long limit, EntrySink sink) {
        int bucket = first();
        cursor = Math.min(limit, minimums[bucket] | ((1L << shiftOf(bucket)) - 1));
        int stack = contents[bucket];
        for (int taken = 0; taken < EntryStacks.CHUNK_SIZE && stack != EMPTY; taken++) {
            long key = stacks.key(stack);
            int handle = stacks.handle(stack);
            stack = stacks.pop(stack);
            if (table.releaseIfCancelled(handle)) {
                continue;
            }
            if (key <= limit) {
                sink.accept(key, handle);
            } else {
                add(key, handle);
            }
        }
        replace(bucket, stack);
    }

    /** Takes the whole of a crowded group, as a stack. */
    int detachGroup() {
        int bucket = first();
        cursor = minimums[bucket];
        return detach(bucket);
    }

    /** Moves the cursor back to the start, after which any key may be added. It takes O(n). */
    void rewind() {
        int all = EMPTY;
        while (!isEmpty()) {
            for (int stack = detach(first()); stack != EMPTY; ) {
                long key = stacks.key(stack);
                int handle = stacks.handle(stack);
                stack = stacks.pop(stack);
                all = stacks.push(all, key, handle);
            }
        }
        cursor = Long.MIN_VALUE;
        addAll(all);
    }

    /** Drops the entries of cancelled nodes. It takes O(n). */
    void sweep() {
        for (int level = 0; level < LEVELS; level++) {
            for (long digits = occupiedDigits[level]; digits != 0; digits &= digits - 1) {
                int bucket = level * DIGITS + Long.numberOfTrailingZeros(digits);
                replace(bucket, stacks.sweep(contents[bucket], table));
            }
        }
    }

    /** Shows every entry, cancelled or not. */
    void forEach(EntrySink sink) {
        for (int stack : contents) {
            for (int entry = stack; entry != EMPTY; entry = stacks.rest(entry)) {
                sink.accept(stacks.key(entry), stacks.handle(entry));
            }
        }
    }

    /** For tests: tells whether each entry is in the right bucket, and the summaries agree with the buckets. */
    boolean isConsistent() {
        boolean consistent = true;
        for (int bucket = 0; bucket < COUNT; bucket++) {
            long digits = occupiedDigits[bucket / DIGITS];
            consistent &= ((digits & (1L << bucket)) != 0) == (contents[bucket] != EMPTY);
            consistent &= ((occupiedLevels & (1 << (bucket / DIGITS))) != 0) == (digits != 0);
            for (int entry = contents[bucket]; entry != EMPTY; entry = stacks.rest(entry)) {
                consistent &= cursor <= minimums[bucket] && minimums[bucket] <= stacks.key(entry);
                consistent &= bucketOf(stacks.key(entry)) == bucket && bucketOf(minimums[bucket]) == bucket;
            }
        }
        return consistent;
    }

    private void addAll(int detached) {
        for (int stack = detached; stack != EMPTY; ) {
            long key = stacks.key(stack);
            int handle = stacks.handle(stack);
            stack = stacks.pop(stack);
            if (!table.releaseIfCancelled(handle)) {
                add(key, handle);
            }
        }
    }

    private int detach(int bucket) {
        int stack = contents[bucket];
        replace(bucket, EMPTY);
        return stack;
    }

    /** Sets what is left of an occupied bucket. */
    private void replace(int bucket, int stack) {
        contents[bucket] = stack;
        if (stack == EMPTY) {
            int level = bucket / DIGITS;
            occupiedDigits[level] &= ~(1L << bucket);
            if (occupiedDigits[level] == 0) {
                occupiedLevels &= ~(1 << level);
            }
        }
    }

    private int first() {
        int level = Integer.numberOfTrailingZeros(occupiedLevels);
        return level * DIGITS + Long.numberOfTrailingZeros(occupiedDigits[level]);
    }

    private int bucketOf(long key) {
        int highestDifferentBit = Long.SIZE - 1 - Long.numberOfLeadingZeros((key ^ cursor) | 1);
        int level = highestDifferentBit / DIGIT_BITS;
        // Flipping the sign bit makes the digits of negative keys come first.
        int digit = (int) ((key ^ Long.MIN_VALUE) >>> (level * DIGIT_BITS)) & (DIGITS - 1);
        return level * DIGITS + digit;
    }

    private static int shiftOf(int bucket) {
        return bucket / DIGITS * DIGIT_BITS;
    }
}
