package io.tickloop.timer.wheel;

/**
 * The next few due entries, sorted by deadline and then order. It is filled with groups of rising keys, each a chunk at
 * most, so its insertion sort takes O(1) for each entry. It is not thread-safe.
 */
final class Run implements EntrySink {
    private static final int CAPACITY = 8 * EntryStacks.CHUNK_SIZE;

    private final NodeTable table;
    private final long[] deadlines = new long[CAPACITY];
    private final long[] orders = new long[CAPACITY];
    private final int[] handles = new int[CAPACITY];
    private int start;
    private int end;

    Run(NodeTable table) {
        this.table = table;
    }

    boolean isEmpty() {
        return start == end;
    }

    boolean hasRoomForGroup() {
        return end + EntryStacks.CHUNK_SIZE <= CAPACITY;
    }

    /** Starts a new filling. */
    void clear() {
        start = 0;
        end = 0;
    }

    @Override
    public void accept(long deadline, int handle) {
        deadlines[end] = deadline;
        handles[end] = handle;
        end++;
    }

    /** Ends a filling. */
    void sort() {
        // In deadline order every node is a cache miss. In a loop of their own the misses overlap, and the caller then
        // finds the nodes in the cache. That is why all orders are read, though only ties need them.
        for (int index = 0; index < end; index++) {
            orders[index] = table.node(handles[index]).order();
        }
        for (int index = 1; index < end; index++) {
            insert(index, deadlines[index], orders[index], handles[index]);
        }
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
        return orders[start];
    }

    int takeFirst() {
        start++;
        return handles[start - 1];
    }

    /** Drops the entries of cancelled nodes. */
    void sweep() {
        int kept = start;
        for (int index = start; index < end; index++) {
            if (!table.releaseIfCancelled(handles[index])) {
                set(kept, deadlines[index], orders[index], handles[index]);
                kept++;
            }
        }
        end = kept;
    }

    /** Shows every entry, cancelled or not, from the first. */
    void forEach(EntrySink sink) {
        for (int index = start; index < end; index++) {
            sink.accept(deadlines[index], handles[index]);
        }
    }

    private void insert(int from, long deadline, long order, int handle) {
        int hole = from;
        while (hole > 0 && isAfter(hole - 1, deadline, order)) {
            set(hole, deadlines[hole - 1], orders[hole - 1], handles[hole - 1]);
            hole--;
        }
        set(hole, deadline, order, handle);
    }

    private boolean isAfter(int index, long deadline, long order) {
        return deadlines[index] == deadline ? orders[index] > order : deadlines[index] > deadline;
    }

    private void set(int index, long deadline, long order, int handle) {
        deadlines[index] = deadline;
        orders[index] = order;
        handles[index] = handle;
    }
}
