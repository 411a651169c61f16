package io.tickloop.timer.wheel;

/**
 * Divides the keys of one bucket, its parent, among 64 finer ones, in O(1) for each key. It is reused for one parent
 * after another, and is not thread-safe.
 *
 * <p>The 62 inner buckets are equally wide, and cover the keys that the parent had when it was split. The first bucket
 * takes any earlier key that comes afterwards, and the last any later one. So a wheel has a place for every key.
 */
final class Wheel {
    private static final int DIGIT_BITS = 6;
    static final int BUCKETS = 1 << DIGIT_BITS;
    private static final int INNER_BUCKETS = BUCKETS - 2;

    /** Each split narrows the buckets by 5 bits or more, so this many take 64-bit keys down to a single value. */
    static final int MAXIMUM_LEVELS = 13;

    final int id;
    final Bucket[] buckets = new Bucket[BUCKETS];

    /** A bit for each bucket that has entries or a finer wheel. */
    long occupied;

    /** Means nothing while the wheel is not in use. */
    Bucket parent;

    /** How many entries the parent had when it was split. */
    int initialCount;

    /** The lowest key of the first inner bucket. */
    private long origin;

    /** An inner bucket is 2 to this power wide. */
    private int shift;

    private boolean byOrder;

    /** The deadline of all entries, if the wheel divides them by order. */
    private long sharedDeadline;

    Wheel(int id) {
        this.id = id;
        for (int digit = 0; digit < BUCKETS; digit++) {
            buckets[digit] = new Bucket(this, digit);
        }
        parent = buckets[0];
    }

    /** Fits this empty wheel to the keys of a bucket, and becomes its finer wheel. */
    void attachTo(Bucket bucket) {
        long span = bucket.maximum - bucket.minimum; // Unsigned.
        int spanBits = Long.SIZE - Long.numberOfLeadingZeros(span);
        shift = Math.max(0, spanBits - DIGIT_BITS);
        if (span >>> shift >= INNER_BUCKETS) {
            shift++;
        }
        origin = bucket.minimum;
        byOrder = bucket.isTied();
        sharedDeadline = bucket.earliestDeadline();
        initialCount = bucket.count;
        parent = bucket;
        bucket.finer = this;
    }

    Bucket bucketFor(long deadline, long order) {
        long key = byOrder ? order : deadline;
        if (key < origin) {
            return buckets[0];
        }
        long inner = (key - origin) >>> shift; // Unsigned.
        return buckets[inner < 0 || inner > INNER_BUCKETS ? BUCKETS - 1 : 1 + (int) inner];
    }

    /** Returns the bucket for a key of the parent's stack. */
    Bucket innerBucketFor(long key) {
        return buckets[1 + (int) ((key - origin) >>> shift)];
    }

    /** Returns the first occupied bucket, of which there must be one. */
    Bucket first() {
        return buckets[Long.numberOfTrailingZeros(occupied)];
    }

    /** Tells whether there are entries that precede all in the parent's stack. */
    boolean hasEarlyEntries() {
        return (occupied & 1) != 0;
    }

    boolean dividesByOrder() {
        return byOrder;
    }

    /** Tells whether the parent's keys are deadlines while those of the inner buckets are orders. */
    boolean turnsDeadlinesIntoOrders() {
        return !byOrder && shift == 0;
    }

    boolean isTied(int digit) {
        return byOrder || (shift == 0 && digit != 0 && digit != BUCKETS - 1);
    }

    long tiedDeadline(int digit) {
        return byOrder ? sharedDeadline : origin + digit - 1;
    }
}
