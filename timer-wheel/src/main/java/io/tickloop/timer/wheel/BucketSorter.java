package io.tickloop.timer.wheel;

import java.util.Arrays;

/**
 * Empties a bucket of up to 1,024 entries into arrays, sorted by key and then order, in O(1) for each entry. A counting
 * sort into about one bin for each entry leaves little for an insertion sort to finish. It is not thread-safe.
 */
final class BucketSorter {
    static final int REFUSED = -1;
    static final int LARGEST_BUCKET = 1024;

    /** For up to this many entries, the insertion sort alone is the fastest. */
    private static final int FEW = 8;

    /** The bins may leave the insertion sort this many moves for each entry, at worst. */
    private static final int MOVES_PER_ENTRY = 8;

    private final EntryStacks stacks;
    private final NodeTable table;

    // A copy of the bucket.
    private long[] keys = {};
    private int[] handles = {};

    /** For each bin, first how many entries it has, and then where the next one goes. */
    private int[] bins = {};

    BucketSorter(EntryStacks stacks, NodeTable table) {
        this.stacks = stacks;
        this.table = table;
    }

    /** Allocates its arrays. Nothing else allocates. */
    void reserve() {
        keys = new long[LARGEST_BUCKET];
        handles = new int[LARGEST_BUCKET];
        bins = new int[2 * LARGEST_BUCKET];
    }

    /**
     * Moves the live entries of a bucket to the arrays from an index on, and drops the cancelled ones. A uniform bucket
     * may have any size, and gives one chunk.
     *
     * @return the index after the last, or {@link #REFUSED}, with no change, if the keys are too many or too clustered
     */
    int tryDrain(Bucket bucket, long[] toKeys, int[] toHandles, int from) {
        int end;
        if (bucket.count <= FEW || bucket.isUniform()) {
            end = copyChunk(bucket.top, toKeys, toHandles, from);
            stacks.popChunk(bucket);
        } else if (bucket.count <= LARGEST_BUCKET && tryCountingSort(bucket, toKeys, toHandles, from)) {
            end = from + bucket.count;
            while (bucket.count > 0) {
                stacks.popChunk(bucket);
            }
        } else {
            return REFUSED;
        }
        if (table.cancelledCount() > 0) {
            end = dropCancelled(toKeys, toHandles, from, end);
        }
        insertionSort(toKeys, toHandles, from, end);
        return end;
    }

    /** Each loop has a method of its own, or the JIT would compile all of them again for each one that it finds hot. */
    private boolean tryCountingSort(Bucket bucket, long[] toKeys, int[] toHandles, int from) {
        int count = 0;
        for (int top = bucket.top; top != EntryStacks.EMPTY; top = stacks.beneathChunk(top)) {
            count = copyChunk(top, keys, handles, count);
        }
        long span = bucket.maximum - bucket.minimum; // Unsigned.
        int binBits = Integer.SIZE - Integer.numberOfLeadingZeros(count);
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(span) - binBits);
        int binCount = 1 + (int) (span >>> shift);
        Arrays.fill(bins, 0, binCount, 0);
        if (countIntoBins(count, bucket.minimum, shift) > MOVES_PER_ENTRY * count) {
            return false;
        }
        turnCountsIntoPlaces(binCount, from);
        distribute(count, bucket.minimum, shift, toKeys, toHandles);
        return true;
    }

    /** Returns how many pairs of entries share a bin. */
    private int countIntoBins(int count, long minimum, int shift) {
        int pairs = 0;
        for (int index = 0; index < count; index++) {
            int bin = (int) ((keys[index] - minimum) >>> shift);
            pairs += bins[bin];
            bins[bin]++;
        }
        return pairs;
    }

    private void turnCountsIntoPlaces(int binCount, int from) {
        int start = from;
        for (int bin = 0; bin < binCount; bin++) {
            int size = bins[bin];
            bins[bin] = start;
            start += size;
        }
    }

    private void distribute(int count, long minimum, int shift, long[] toKeys, int[] toHandles) {
        for (int index = 0; index < count; index++) {
            int bin = (int) ((keys[index] - minimum) >>> shift);
            toKeys[bins[bin]] = keys[index];
            toHandles[bins[bin]] = handles[index];
            bins[bin]++;
        }
    }

    private void insertionSort(long[] inKeys, int[] inHandles, int from, int end) {
        for (int index = from + 1; index < end; index++) {
            long key = inKeys[index];
            int handle = inHandles[index];
            int hole = index;
            while (hole > from && isAfter(inKeys[hole - 1], inHandles[hole - 1], key, handle)) {
                inKeys[hole] = inKeys[hole - 1];
                inHandles[hole] = inHandles[hole - 1];
                hole--;
            }
            inKeys[hole] = key;
            inHandles[hole] = handle;
        }
    }

    private boolean isAfter(long key, int handle, long otherKey, int otherHandle) {
        return key == otherKey ? table.order(handle) > table.order(otherHandle) : key > otherKey;
    }

    private int copyChunk(int top, long[] toKeys, int[] toHandles, int from) {
        long[] keyPage = stacks.keyPage(top);
        int[] handlePage = stacks.handlePage(top);
        int start = EntryStacks.chunkOffset(top);
        int count = EntryStacks.offset(top) - start + 1;
        for (int index = 0; index < count; index++) {
            toKeys[from + index] = keyPage[start + index];
            toHandles[from + index] = handlePage[start + index];
        }
        return from + count;
    }

    private int dropCancelled(long[] inKeys, int[] inHandles, int from, int end) {
        int kept = from;
        for (int index = from; index < end; index++) {
            if (!table.releaseIfCancelled(inHandles[index])) {
                inKeys[kept] = inKeys[index];
                inHandles[kept] = inHandles[index];
                kept++;
            }
        }
        return kept;
    }
}
