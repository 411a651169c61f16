package io.tickloop.core.monitor;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/**
 * Counts timeouts by how late they were. The first bucket is for those that were not late at all. The others end at a
 * millisecond times a power of two, from about a microsecond to 50 days. One thread writes, and any may take a copy.
 */
final class LatenessHistogram {
    private static final long MILLISECOND = TimeUnit.MILLISECONDS.toNanos(1);

    /** The unit is a millisecond divided by two so many times. */
    private static final int HALVINGS = 10;

    /** The end of the last bucket, which also takes whatever is later still. */
    private static final long LATEST = MILLISECOND << 32;

    private final long[] counts;

    LatenessHistogram() {
        this(new long[bucketOf(LATEST) + 1]);
    }

    private LatenessHistogram(long[] counts) {
        this.counts = counts;
    }

    private static int bucketOf(long lateness) {
        return lateness == 0 ? 0 : 1 + bitLength(((Math.min(lateness, LATEST) << HALVINGS) - 1) / MILLISECOND);
    }

    private static int bitLength(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value);
    }

    void record(long lateness) {
        counts[bucketOf(lateness)]++;
    }

    LatenessHistogram copy() {
        return new LatenessHistogram(counts.clone());
    }

    /** The sum of the buckets that end at or before this lateness. */
    long within(long lateness) {
        if (lateness < 0) {
            return 0;
        }
        int last = bitLength((Math.min(lateness, LATEST) << HALVINGS) / MILLISECOND);
        return Arrays.stream(counts, 0, last + 1).sum();
    }

    @Override
    public String toString() {
        return within(MILLISECOND) + " of " + within(LATEST) + " timeouts within 1 ms";
    }
}
