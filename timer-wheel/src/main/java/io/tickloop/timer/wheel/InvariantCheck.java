package io.tickloop.timer.wheel;

import io.tickloop.spi.TimerNode;
import java.util.BitSet;

/** For tests: looks once at every entry of a {@link Schedule}, and throws if the structure is broken. */
final class InvariantCheck {
    private final NodeTable table;
    private final EntryStacks stacks;
    private final WheelTree tree;
    private final SortedBatch batch;
    private final long bound;
    private final BitSet seen = new BitSet();

    InvariantCheck(NodeTable table, EntryStacks stacks, WheelTree tree, SortedBatch batch, long bound) {
        this.table = table;
        this.stacks = stacks;
        this.tree = tree;
        this.batch = batch;
        this.bound = bound;
    }

    void run() {
        for (int rank = 0; rank < batch.size(); rank++) {
            checkHandle(batch.handle(rank), batch.deadline(rank));
            check(rank == 0 || batch.deadline(rank - 1) <= batch.deadline(rank), "the batch is sorted");
        }
        for (long ids = tree.wheelsInUse(); ids != 0; ids &= ids - 1) {
            checkWheel(tree.wheel(Long.numberOfTrailingZeros(ids)));
        }
        check(seen.cardinality() == table.liveCount() + table.cancelledCount(), "each taken handle has an entry");
    }

    private void checkWheel(Wheel wheel) {
        if (wheel.id != 0) {
            check(wheel.equals(wheel.parent.finer), "a wheel in use is in the tree");
            check(wheel.occupied != 0 || wheel.parent.count > 0, "an empty wheel is given back");
        }
        for (Bucket bucket : wheel.buckets) {
            boolean occupied = (wheel.occupied & (1L << bucket.digit)) != 0;
            check(occupied == (bucket.count > 0 || bucket.finer != null), "a wheel knows its occupied buckets");
            int count = 0;
            for (int entry = bucket.top; entry != EntryStacks.EMPTY; entry = stacks.beneath(entry)) {
                checkEntry(bucket, entry);
                count++;
            }
            check(count == bucket.count, "a bucket counts its entries");
        }
    }

    private void checkEntry(Bucket bucket, int entry) {
        long key = stacks.key(entry);
        long deadline = bucket.isTied() ? bucket.earliestDeadline() : key;
        int handle = stacks.handle(entry);
        check(stacks.owner(EntryStacks.chunkOf(entry)) == bucket.id(), "a chunk knows its bucket");
        check(bucket.minimum <= key && key <= bucket.maximum, "a key is within its bucket's bounds");
        checkHandle(handle, deadline);
        if (!table.isCancelled(handle)) {
            TimerNode node = table.node(handle);
            Bucket home = bucket.finer == null ? bucket : bucket.finer.innerBucketFor(key);
            check(home.equals(tree.bucketFor(deadline, node.order())), "an entry is in its bucket, or on the way");
            check(!bucket.isTied() || key == node.order(), "the keys of a tied bucket are orders");
            check(!batch.reachesPast(deadline, node.order()), "the batch precedes the tree");
        }
    }

    private void checkHandle(int handle, long deadline) {
        check(!seen.get(handle) && !table.isFree(handle), "each entry has a handle of its own");
        seen.set(handle);
        if (!table.isCancelled(handle)) {
            check(NodeTable.handleOf(table.node(handle)) == handle, "a node leads to its handle");
            check(bound <= deadline, "the next deadline is a lower bound");
        }
    }

    private static void check(boolean holds, String invariant) {
        if (!holds) {
            throw new AssertionError(invariant);
        }
    }
}
