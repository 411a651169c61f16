package io.tickloop.timer.wheel;

/**
 * Drops the entries of cancelled nodes, and gives memory back after a spike. Each node that leaves pays for a small,
 * fixed amount of that work, while there is any. It allocates nothing and is not thread-safe.
 *
 * <p>It goes round the pool of chunks, not the buckets, so its place stays valid however they change. To shrink, it
 * lowers the table's limit, gives the nodes beyond it new handles as it meets them, and then empties the pool's last
 * pages.
 */
final class Sweeper {
    /** This many handles are kept, so that a modest wheel can fill and drain without allocating. */
    private static final int RETAINED_HANDLES = 2 * NodeTable.PAGE_LENGTH;

    /** The table shrinks when fewer than one handle in so many is live. That is late, so that few nodes must move. */
    private static final int SHRINK_FACTOR = 16;

    private static final int HANDLES_PER_NODE_AFTER_SHRINKING = 4;

    /** So many cancelled entries are not worth a sweep, however few the live ones. */
    private static final int TOLERATED_CANCELS = 4096;

    // Work is counted in entries that are looked at. At this rate a lap ends before a 40th of the nodes have left, or,
    // with relocating, a quarter.
    private static final int WORK_PER_REMOVAL = 48;
    private static final int RELOCATION_COST = 6;

    /** A visit to one chunk stops after this much work. */
    private static final int LONGEST_VISIT = 64;

    /** The work of this many removals is done at once, which keeps the others short. */
    private static final int REMOVALS_PER_WORK = 32;

    private static final int WHOLE_CHUNK = (1 << EntryStacks.CHUNK_SIZE) - 1;

    private final NodeTable table;
    private final EntryStacks stacks;
    private final WheelTree tree;
    private final SortedBatch batch;

    private int nextChunk;
    private boolean shrinking;

    private int removalsUntilWork = REMOVALS_PER_WORK;

    Sweeper(NodeTable table, EntryStacks stacks, WheelTree tree, SortedBatch batch) {
        this.table = table;
        this.stacks = stacks;
        this.tree = tree;
        this.batch = batch;
    }

    void afterRemoval() {
        removalsUntilWork--;
        if (removalsUntilWork == 0) {
            removalsUntilWork = REMOVALS_PER_WORK;
            work();
        }
    }

    /** Sweeps one chunk, or at the end of a lap the batch, and returns the work that it took. */
    int sweepNext() {
        if (nextChunk >= stacks.chunkCount()) {
            nextChunk = 0;
            int work = 1 + batch.size();
            batch.sweep();
            return work;
        }
        int owner = stacks.owner(nextChunk);
        if (owner == EntryStacks.FREE) {
            nextChunk++;
            return 1;
        }
        Bucket bucket = tree.bucket(owner);
        int work = sweepChunk(bucket);
        tree.prune(bucket);
        return work;
    }

    private boolean isSparse() {
        return table.liveCount() < table.limit() / SHRINK_FACTOR && table.limit() > RETAINED_HANDLES;
    }

    /**
     * Cancelled entries may have two thirds of the spare handles. The bound by live nodes keeps the polls of a small
     * queue short, even if it was large a moment ago.
     */
    private boolean hasManyCancelled() {
        int live = table.liveCount();
        return table.cancelledCount() > Math.min((table.limit() - live) / 3 * 2, live / 2 + TOLERATED_CANCELS);
    }

    private void work() {
        if (isSparse()) {
            table.lowerLimit(Math.max(RETAINED_HANDLES, HANDLES_PER_NODE_AFTER_SHRINKING * table.liveCount()));
            shrinking = true;
        }
        int left = REMOVALS_PER_WORK * WORK_PER_REMOVAL;
        while (left > 0 && (shrinking || hasManyCancelled())) {
            left -= shrinking ? shrinkALittle() : sweepNext();
        }
    }

    private int shrinkALittle() {
        if (table.dropLastPageIfRetired()) {
            return 1;
        }
        if (table.length() > table.limit() || hasManyCancelled()) {
            return sweepNext();
        }
        if (stacks.hasSparePage(table.length())) {
            return stacks.dropLastPageIfRetired() ? 1 : retireLastChunk();
        }
        shrinking = false;
        return 1;
    }

    private int retireLastChunk() {
        int owner = stacks.owner(stacks.chunkCount() - 1);
        if (owner == EntryStacks.FREE) {
            stacks.retireFreeChunk();
            return 2;
        }
        stacks.retireChunkOf(tree.bucket(owner));
        return EntryStacks.CHUNK_SIZE;
    }

    /** Moves on to the next chunk, unless a long series of cancelled entries from the top of the stack interrupts. */
    private int sweepChunk(Bucket bucket) {
        int first = nextChunk * EntryStacks.CHUNK_SIZE;
        int[] handles = stacks.handlePage(first);
        int start = EntryStacks.offset(first);
        int count = stacks.countInChunk(bucket, nextChunk);
        int cancelled = cancelledBits(handles, start, count);
        if (cancelled == WHOLE_CHUNK && EntryStacks.chunkOf(bucket.top) != nextChunk) {
            dropInnerChunk(bucket, handles, start);
            cancelled = 0;
        }
        int work = count;
        while (cancelled != 0) {
            if (work > LONGEST_VISIT) {
                return work;
            }
            int index = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(cancelled);
            boolean wasTop = first + index == bucket.top;
            table.release(handles[start + index]);
            stacks.remove(bucket, first + index);
            if (wasTop || !table.isCancelled(handles[start + index])) {
                cancelled ^= 1 << index;
            }
            work++;
        }
        if (table.length() > table.limit() && stacks.owner(nextChunk) != EntryStacks.FREE) {
            work += relocate(handles, start, stacks.countInChunk(bucket, nextChunk));
        }
        nextChunk++;
        return work;
    }

    /** Which entries are cancelled cannot be predicted, so this finds them without a branch. */
    private int cancelledBits(int[] handles, int start, int count) {
        int bits = 0;
        for (int index = 0; index < count; index++) {
            bits |= table.cancelledBit(handles[start + index]) << index;
        }
        return bits;
    }

    /** Timers are often cancelled in the order of their adds. Whole chunks go then, and no entry needs to move. */
    private void dropInnerChunk(Bucket bucket, int[] handles, int start) {
        for (int index = start; index < start + EntryStacks.CHUNK_SIZE; index++) {
            table.release(handles[index]);
        }
        stacks.removeInnerChunk(bucket, nextChunk);
    }

    private int relocate(int[] handles, int start, int count) {
        int work = 0;
        for (int index = start; index < start + count; index++) {
            if (handles[index] >= table.limit()) {
                handles[index] = table.relocate(handles[index]);
                work += RELOCATION_COST;
            }
        }
        return work;
    }
}
