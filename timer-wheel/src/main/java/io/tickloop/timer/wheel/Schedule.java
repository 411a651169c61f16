package io.tickloop.timer.wheel;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.util.function.Consumer;

/**
 * The wheel without its heap: a tree of buckets, and a sorted batch whose entries all precede the tree's. Adding,
 * cancelling and taking the first node take amortised O(1), and only {@link #reserve} allocates. Nodes come out by
 * deadline, then order. It is not thread-safe.
 */
final class Schedule {
    private static final int MAXIMUM_HANDLES = 1 << 29;

    /** The work of one {@link #prepare}, counted in moves of an entry. */
    private static final int STEP = 4096;

    /** A node that is taken pays for this much work, several times the usual, in prepares that report no delay. */
    private static final int WORK_PER_NODE = 32;

    /** Sorting an entry costs about this many moves. */
    private static final int SORT_COST = 2;

    private final NodeTable table = new NodeTable();
    private final EntryStacks stacks = new EntryStacks();
    private final WheelTree tree = new WheelTree(stacks, table);
    private final SortedBatch batch = new SortedBatch(stacks, table);
    private final EarlySplitter splitter = new EarlySplitter(tree);
    private final Sweeper sweeper = new Sweeper(table, stacks, tree, batch);

    /** No node is due before this. */
    private long bound = TimerQueue.NEVER;

    /** How much work prepares may do before one must return false. It spans calls, so that no series is long. */
    private long credit = STEP;

    int size() {
        return table.liveCount();
    }

    /** Returns how many nodes its memory would hold. */
    int capacity() {
        return NodeTable.capacityOf(table.length());
    }

    /** Counts the buckets that are split. */
    int wheelsInUse() {
        return Long.bitCount(tree.wheelsInUse()) - 1;
    }

    boolean hasRoomFor(int nodes) {
        return nodes <= table.capacity();
    }

    /** Makes room for so many nodes. Running out of memory changes nothing else. */
    void reserve(int nodes) {
        if (!hasRoomFor(nodes)) {
            grow(nodes);
        }
    }

    /** Tells whether it takes nodes. It does not while deadlines at very many scales have used up its wheels. */
    boolean isOpen() {
        return tree.spareWheels() >= 0;
    }

    /** Tells whether it is open, and such a node would come after the batch, which takes no newcomers. */
    boolean accepts(long deadline, long order) {
        return isOpen() && !batch.reachesPast(deadline, order);
    }

    /** Returns how many entries {@link #unsort} would move. */
    int sortedCount() {
        return batch.size();
    }

    /** Puts the batch back into the tree of an open schedule. */
    void unsort() {
        while (batch.skipToLive()) {
            file(batch.firstDeadline(), batch.firstOrder(), batch.takeFirst());
        }
    }

    /** Adds a node that is in no queue, within its room, at a place that it accepts. */
    void add(TimerNode node, long deadline, long order) {
        node.setOrder(order);
        int handle = table.tryClaim(node);
        while (handle == NodeTable.NO_HANDLE) {
            sweeper.sweepNext(); // The pace of sweeping leaves handles free, but correctness does not rest on that.
            handle = table.tryClaim(node);
        }
        file(deadline, order, handle);
        bound = Math.min(bound, deadline);
    }

    /** Moves one of its nodes to a place that it accepts. */
    void move(TimerNode node, long deadline, long order) {
        table.cancel(node);
        sweeper.afterRemoval();
        add(node, deadline, order);
    }

    void cancel(TimerNode node) {
        table.cancel(node);
        afterRemoval();
    }

    /** Returns a lower bound of the deadlines. After {@link #isFirstDue} has said no, it is later than that time. */
    long lowerBound() {
        return bound;
    }

    /** Returns when {@link #prepare} wants to be called for a large bucket that is not due yet. */
    long earlyWakeTime() {
        return splitter.wakeTime();
    }

    /**
     * Does a step of the work that {@link #isFirstDue} would do, or else of splitting early, and tells whether it is
     * done with both.
     *
     * @param otherDeadline when a node outside the schedule is due, which an early split must not delay either
     */
    boolean prepare(long now, long otherDeadline) {
        if (now >= bound && !findFirst()) {
            credit = refill(now, credit);
            if (credit <= 0) {
                credit = STEP;
                return false;
            }
        }
        return now < splitter.startTime() || now >= bound || now >= otherDeadline || !splitter.step(now, STEP);
    }

    /** Tells whether the first node is due. If so, the methods that follow may be used on it. */
    boolean isFirstDue(long now) {
        splitter.notePoll(now);
        if (now < bound) {
            return false;
        }
        if (!findFirst()) {
            refill(now, Long.MAX_VALUE);
        }
        return now >= bound && !batch.isEmpty();
    }

    long firstDeadline() {
        return batch.firstDeadline();
    }

    long firstOrder() {
        return batch.firstOrder();
    }

    TimerNode takeFirst() {
        TimerNode first = table.take(batch.takeFirst());
        credit = Math.min(STEP, credit + WORK_PER_NODE);
        afterRemoval();
        return first;
    }

    void forEach(Consumer<TimerNode> action) {
        table.forEach(action);
    }

    private void grow(int nodes) {
        tree.reserve();
        batch.reserve();
        while (!hasRoomFor(nodes)) {
            if (table.limit() == MAXIMUM_HANDLES) {
                throw new IllegalStateException("A timer wheel is full at " + size() + " nodes");
            }
            stacks.reserve(table.nextLimit());
            table.grow();
        }
    }

    private void file(long deadline, long order, int handle) {
        Bucket bucket = splitter.beforeAdd(tree.bucketFor(deadline, order), deadline);
        tree.push(bucket, bucket.isTied() ? order : deadline, handle);
    }

    private void afterRemoval() {
        sweeper.afterRemoval();
        if (size() == 0) {
            bound = TimerQueue.NEVER;
        }
    }

    /** Tells whether the batch has a node, and if so makes the bound its deadline. */
    private boolean findFirst() {
        if (!batch.skipToLive()) {
            return false;
        }
        bound = batch.firstDeadline();
        return true;
    }

    /**
     * Fills the empty batch from the buckets that may be due, or else moves the bound past now.
     *
     * @return what is left of the budget. If that is not positive, it may have done neither.
     */
    private long refill(long now, long budget) {
        batch.clear();
        long left = budget;
        while (left > 0 && batch.wantsMore()) {
            if (tree.isEmpty()) {
                bound = TimerQueue.NEVER;
                break;
            }
            Bucket first = tree.first();
            boolean mayBeDue = first.earliestDeadline() <= now;
            int count = first.count;
            if (mayBeDue && batch.tryTake(first, now)) {
                left -= (long) SORT_COST * (count - first.count);
                tree.prune(first);
            } else if (!batch.isEmpty()) {
                break;
            } else if (mayBeDue) {
                splitter.noteSplit(count);
                left = tree.split(first, left);
            } else if (dropTopIfCancelled(first)) {
                left -= SORT_COST;
            } else {
                bound = first.earliestDeadline();
                break;
            }
        }
        batch.seal();
        findFirst();
        return left;
    }

    /** The bound comes from a bucket that has a live entry, so that cancelled timers cause few needless wake-ups. */
    private boolean dropTopIfCancelled(Bucket bucket) {
        if (!table.releaseIfCancelled(stacks.handle(bucket.top))) {
            return false;
        }
        stacks.remove(bucket, bucket.top);
        tree.prune(bucket);
        return true;
    }

    /** For tests: throws if the structure is broken. */
    void checkInvariants() {
        new InvariantCheck(table, stacks, tree, batch, bound).run();
    }
}
