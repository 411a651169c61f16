package io.tickloop.timer.wheel;

/**
 * The buckets, as a tree: one root, and a finer {@link Wheel} under each bucket that has been split. From left to right
 * they hold rising keys. Finding a bucket takes a step for each level, and an entry moves down once for each. Only
 * {@link #reserve} allocates. It is not thread-safe.
 *
 * <p>Wheels come from a fixed pool, since a poll may not allocate. Splitting for polls needs {@link #RESERVED_WHEELS}
 * at most, because it works on the first bucket only, and gives a wheel back as soon as it is empty. So the tree takes
 * entries only while that many are free.
 */
final class WheelTree {
    private static final int WHEELS = 48;
    static final int MAXIMUM_BUCKETS = WHEELS * Wheel.BUCKETS;

    /** Enough to narrow a bucket down to one deadline, and then to one order. */
    private static final int RESERVED_WHEELS = 2 * Wheel.MAXIMUM_LEVELS;

    /** Reading a node's order is likely to miss the cache, and so costs about this many moves of an entry. */
    private static final int ORDER_READ_COST = 4;

    private final EntryStacks stacks;
    private final NodeTable table;

    /** The first bucket of wheel 0, which has no other use. */
    private final Bucket root = new Wheel(0).buckets[0];

    /** The orders of the chunk that is being distributed. */
    private final long[] orders = new long[EntryStacks.CHUNK_SIZE];

    private Wheel[] wheels = {root.wheel};

    /** A bit for each wheel, by id. */
    private long wheelsInUse = 1;

    private int spareWheels = WHEELS - RESERVED_WHEELS - 1;

    WheelTree(EntryStacks stacks, NodeTable table) {
        this.stacks = stacks;
        this.table = table;
    }

    /** Fills the pool of wheels, unless that is done. */
    void reserve() {
        if (wheels.length < WHEELS) {
            Wheel[] pool = new Wheel[WHEELS];
            pool[0] = root.wheel;
            for (int id = 1; id < WHEELS; id++) {
                pool[id] = new Wheel(id);
            }
            wheels = pool;
        }
    }

    boolean isEmpty() {
        return root.wheel.occupied == 0;
    }

    /** Returns how many more wheels may be used before the tree takes no entries. It is negative when that is so. */
    int spareWheels() {
        return spareWheels;
    }

    long wheelsInUse() {
        return wheelsInUse;
    }

    Wheel wheel(int id) {
        return wheels[id];
    }

    Bucket bucket(int id) {
        return wheels[id / Wheel.BUCKETS].buckets[id % Wheel.BUCKETS];
    }

    /** Returns the bucket to which a new entry belongs. */
    Bucket bucketFor(long deadline, long order) {
        Bucket bucket = root;
        for (Wheel finer = bucket.finer; finer != null; finer = bucket.finer) {
            bucket = finer.bucketFor(deadline, order);
        }
        return bucket;
    }

    void push(Bucket bucket, long key, int handle) {
        stacks.push(bucket, key, handle);
        bucket.wheel.occupied |= 1L << bucket.digit;
    }

    /**
     * Returns the bucket to deal with next, in a tree that is not empty. Its stack has entries, and no deadline in the
     * tree is before its {@linkplain Bucket#earliestDeadline earliest}.
     */
    Bucket first() {
        Bucket bucket = root;
        for (Wheel finer = bucket.finer; finer != null; finer = bucket.finer) {
            if (bucket.count > 0 && !finer.hasEarlyEntries()) {
                break;
            }
            if (!bypass(finer)) {
                bucket = finer.first();
            }
        }
        return bucket;
    }

    /** Gives a bucket a finer wheel, and moves no entry yet. */
    Wheel startSplit(Bucket bucket) {
        Wheel finer = wheels[Long.numberOfTrailingZeros(~wheelsInUse)];
        wheelsInUse |= 1L << finer.id;
        spareWheels--;
        finer.attachTo(bucket);
        return finer;
    }

    /**
     * Moves the entries of a bucket to its finer wheel, and drops the cancelled ones.
     *
     * @param budget after how many moves to stop, rounded up to a chunk
     * @return what is left of the budget
     */
    long split(Bucket bucket, long budget) {
        Wheel finer = bucket.finer != null ? bucket.finer : startSplit(bucket);
        int cost = finer.turnsDeadlinesIntoOrders() ? ORDER_READ_COST : 1;
        long left = budget;
        while (bucket.count > 0 && left > 0) {
            distributeTopChunk(bucket, finer);
            left -= (long) cost * stacks.popChunk(bucket);
        }
        prune(bucket);
        return left;
    }

    /** Follows any removal from a bucket's stack. It frees the wheels that this has left empty. */
    void prune(Bucket shortened) {
        for (Bucket bucket = shortened; bucket.count == 0; bucket = bucket.wheel.parent) {
            bucket.minimum = Long.MAX_VALUE;
            bucket.maximum = Long.MIN_VALUE;
            Wheel finer = bucket.finer;
            if (finer != null) {
                if (finer.occupied != 0) {
                    return;
                }
                bucket.finer = null;
                release(finer);
            }
            bucket.wheel.occupied &= ~(1L << bucket.digit);
            if (bucket.wheel.occupied != 0 || bucket.wheel.id == 0) {
                return;
            }
        }
    }

    private void distributeTopChunk(Bucket bucket, Wheel finer) {
        long[] keys = stacks.keyPage(bucket.top);
        int[] handles = stacks.handlePage(bucket.top);
        int start = EntryStacks.chunkOffset(bucket.top);
        int last = EntryStacks.offset(bucket.top);
        boolean readOrders = finer.turnsDeadlinesIntoOrders();
        if (readOrders) {
            // In a loop of their own, the cache misses on the nodes overlap.
            for (int index = start; index <= last; index++) {
                orders[index - start] = table.order(handles[index]);
            }
        }
        for (int index = start; index <= last; index++) {
            long key = keys[index];
            int handle = handles[index];
            if (!table.releaseIfCancelled(handle)) {
                push(finer.innerBucketFor(key), readOrders ? orders[index - start] : key, handle);
            }
        }
    }

    /**
     * Cuts out a wheel that only leads to one finer wheel, and tells whether it did. As time passes, the last bucket of
     * each wheel is split in its turn, and without this the tree would grow deeper for ever.
     */
    private boolean bypass(Wheel wheel) {
        if ((wheel.occupied & (wheel.occupied - 1)) != 0 || wheel.parent.count > 0) {
            return false;
        }
        Bucket only = wheel.first();
        Wheel finer = only.finer;
        if (finer == null || only.count > 0 || finer.dividesByOrder() != wheel.dividesByOrder()) {
            return false;
        }
        only.finer = null;
        wheel.occupied = 0;
        finer.parent = wheel.parent;
        finer.parent.finer = finer;
        release(wheel);
        return true;
    }

    private void release(Wheel wheel) {
        wheelsInUse &= ~(1L << wheel.id);
        spareWheels++;
    }
}
