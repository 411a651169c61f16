package io.tickloop.timer.wheel;

/**
 * The next few entries, sorted by deadline and then order. It is filled with whole buckets from first to last, so each
 * entry is sorted only among those of its own bucket, in O(1). Only {@link #reserve} allocates. It is not thread-safe.
 */
final class SortedBatch {
    /** With this many nodes to fetch at once, their cache misses overlap well, and they are still cached when taken. */
    private static final int FETCHED_AT_ONCE = 64;

    /** It takes a bucket of this size however little of it is due. More would draw too many adds into its range. */
    private static final int SMALL_BUCKET = 64;

    private final NodeTable table;
    private final BucketSorter sorter;

    private long[] deadlines = {};
    private int[] handles = {};
    private int start;
    private int end;

    /** The nodes before this index have been fetched into the cache. */
    private int fetchedEnd;

    /** Keeps the compiler from dropping the reads that fetch them. */
    @SuppressWarnings("UnusedVariable")
    private long fetchedSum;

    // The last place in the order that the batch covers. It stays if that node is cancelled.
    private long lastDeadline;
    private long lastOrder;

    SortedBatch(EntryStacks stacks, NodeTable table) {
        this.table = table;
        this.sorter = new BucketSorter(stacks, table);
    }

    /** Allocates its arrays, unless that is done. */
    void reserve() {
        if (handles.length == 0) {
            sorter.reserve();
            deadlines = new long[FETCHED_AT_ONCE + BucketSorter.LARGEST_BUCKET];
            handles = new int[deadlines.length];
        }
    }

    /** Counts its entries, cancelled or not. */
    int size() {
        return end - start;
    }

    boolean isEmpty() {
        return start == end;
    }

    boolean wantsMore() {
        return end < FETCHED_AT_ONCE;
    }

    /** Starts a new filling. */
    void clear() {
        start = 0;
        end = 0;
        fetchedEnd = 0;
    }

    /** Takes the entries of a bucket that may be due, or some if it is uniform. Returns false if it must be split. */
    boolean tryTake(Bucket bucket, long now) {
        if (bucket.finer != null || (bucket.count > SMALL_BUCKET && !isMostlyDue(bucket, now))) {
            return false;
        }
        int newEnd = sorter.tryDrain(bucket, deadlines, handles, end);
        if (newEnd == BucketSorter.REFUSED) {
            return false;
        }
        if (bucket.isTied()) {
            for (int index = end; index < newEnd; index++) {
                deadlines[index] = bucket.earliestDeadline();
            }
        }
        end = newEnd;
        return true;
    }

    /** Ends a filling. */
    void seal() {
        if (end > 0) {
            lastDeadline = deadlines[end - 1];
            lastOrder = table.order(handles[end - 1]);
        }
    }

    /** Tells whether it reaches strictly past the given deadline and order. */
    boolean reachesPast(long deadline, long order) {
        return !isEmpty() && (lastDeadline == deadline ? lastOrder > order : lastDeadline > deadline);
    }

    /** Drops cancelled entries from the front, and tells whether a live one is left. */
    boolean skipToLive() {
        while (start < end && table.releaseIfCancelled(handles[start])) {
            start++;
        }
        return start < end;
    }

    long firstDeadline() {
        return deadlines[start];
    }

    long firstOrder() {
        return table.order(handles[start]);
    }

    /** Returns the first handle, and drops its entry. */
    int takeFirst() {
        if (start >= fetchedEnd) {
            fetchNodes();
        }
        start++;
        return handles[start - 1];
    }

    long deadline(int rank) {
        return deadlines[start + rank];
    }

    int handle(int rank) {
        return handles[start + rank];
    }

    /** Drops the entries of cancelled nodes, and relocates the handles of the others. */
    void sweep() {
        int kept = start;
        for (int index = start; index < end; index++) {
            if (!table.releaseIfCancelled(handles[index])) {
                deadlines[kept] = deadlines[index];
                handles[kept] = table.relocate(handles[index]);
                kept++;
            }
        }
        end = kept;
    }

    private static boolean isMostlyDue(Bucket bucket, long now) {
        return bucket.isTied() || now >= (bucket.minimum >> 1) + (bucket.maximum >> 1);
    }

    /** In deadline order every node is a cache miss. In a loop of their own the misses overlap. */
    private void fetchNodes() {
        fetchedEnd = Math.min(end, start + FETCHED_AT_ONCE);
        long sum = 0;
        for (int index = start; index < fetchedEnd; index++) {
            sum += table.fetch(handles[index]);
        }
        fetchedSum = sum;
    }
}
