package io.tickloop.timer.wheel;

import io.tickloop.spi.TimerQueue;
import org.jspecify.annotations.Nullable;

/**
 * Splits large buckets before their first deadline, so that the first timer of a million does not wait while the rest
 * are sorted. A bucket's <em>lead</em> is how long before that deadline its split should start: several times what the
 * work takes. This only saves latency, since a poll splits whatever is left. It is not thread-safe.
 */
final class EarlySplitter {
    /** A smaller bucket is split within two steps. */
    private static final int LARGE = 8192;

    private static final long LEAD_NANOS_PER_ENTRY = 64;
    private static final long SHORTEST_LEAD_NANOS = 1_000_000;

    /** The lead of a growing bucket is worked out again after this many adds, which is a power of two. */
    private static final int RECHECK_INTERVAL = 1024;

    /** A gap this many times the average does not come about by chance. */
    private static final int OUTLIER_GAPS = 64;

    // Early splits leave this many spare wheels to polls, and splits for an outlier leave more, to early splits.
    private static final int WHEELS_LEFT_BY_SPLITS = 6;
    private static final int WHEELS_LEFT_BY_OUTLIERS = 14;

    private final WheelTree tree;

    /** No bucket wants to be split before this. */
    private long startTime = TimerQueue.NEVER;

    /** Like the start time, but forgotten once a poll has passed it, so that one who never prepares wakes once. */
    private long wakeTime = TimerQueue.NEVER;

    EarlySplitter(WheelTree tree) {
        this.tree = tree;
    }

    long startTime() {
        return startTime;
    }

    long wakeTime() {
        return wakeTime;
    }

    void notePoll(long now) {
        if (now >= wakeTime) {
            wakeTime = TimerQueue.NEVER;
        }
    }

    /** Follows a split for a poll, which may have left large buckets behind, or may soon free wheels for them. */
    void noteSplit(int count) {
        if (count >= LARGE) {
            startTime = Long.MIN_VALUE;
        }
    }

    /** Comes before an add to a bucket, and returns the bucket to add to. */
    Bucket beforeAdd(Bucket bucket, long deadline) {
        boolean matters =
                bucket.count >= LARGE && (deadline < bucket.minimum || (bucket.count & (RECHECK_INTERVAL - 1)) == 0);
        return matters ? beforeAddToLarge(bucket, deadline) : bucket;
    }

    /**
     * Does one step of the most urgent split. It includes buckets that are within twice their lead, so that those with
     * similar times share a wake-up.
     *
     * @return false if there was none to do
     */
    boolean step(long now, long budget) {
        Bucket bucket = findMostUrgent(now);
        if (bucket == null) {
            wakeTime = startTime;
            return false;
        }
        startTime = now;
        wakeTime = now;
        tree.split(bucket, budget);
        return true;
    }

    /** A timer of a millisecond must not join a million of an hour, or they would all be split before it can fire. */
    private Bucket beforeAddToLarge(Bucket bucket, long deadline) {
        if (isOutlier(bucket, deadline) && canStartSplit(bucket, WHEELS_LEFT_BY_OUTLIERS)) {
            return tree.startSplit(bucket).buckets[0];
        }
        long start = before(Math.min(deadline, bucket.earliestDeadline()), lead(bucket.count));
        startTime = Math.min(startTime, start);
        wakeTime = Math.min(wakeTime, start);
        return bucket;
    }

    private static boolean isOutlier(Bucket bucket, long deadline) {
        if (bucket.isTied() || deadline >= bucket.minimum) {
            return false;
        }
        // Halved, because a difference may take all 64 bits.
        long averageGap = ((bucket.maximum - bucket.minimum) >>> 1) / bucket.count;
        return (bucket.minimum - deadline) >>> 1 > OUTLIER_GAPS * averageGap;
    }

    /** An inner bucket may not be split while its parent's stack is still being moved into it. */
    private boolean canStartSplit(Bucket bucket, int wheelsToLeave) {
        return tree.spareWheels() > wheelsToLeave && (bucket.digit == 0 || bucket.wheel.parent.count == 0);
    }

    /** Also sets the start time, from the buckets whose time has not come. It looks at each occupied bucket. */
    private @Nullable Bucket findMostUrgent(long now) {
        startTime = TimerQueue.NEVER;
        Bucket urgent = null;
        for (long ids = tree.wheelsInUse(); ids != 0; ids &= ids - 1) {
            Wheel wheel = tree.wheel(Long.numberOfTrailingZeros(ids));
            for (long digits = wheel.occupied; digits != 0; digits &= digits - 1) {
                Bucket bucket = wheel.buckets[Long.numberOfTrailingZeros(digits)];
                if (wantsSplit(bucket, now) && (urgent == null || precedes(bucket, urgent))) {
                    urgent = bucket;
                }
            }
        }
        return urgent;
    }

    private boolean wantsSplit(Bucket bucket, long now) {
        Wheel finer = bucket.finer;
        int count = finer == null ? bucket.count : finer.initialCount;
        if (bucket.count == 0 || count < LARGE || bucket.isUniform()) {
            return false;
        }
        long start = before(bucket.earliestDeadline(), lead(count));
        if (before(start, lead(count)) > now) {
            startTime = Math.min(startTime, start);
            return false;
        }
        return finer != null || canStartSplit(bucket, WHEELS_LEFT_BY_SPLITS);
    }

    private static boolean precedes(Bucket one, Bucket other) {
        long deadline = one.earliestDeadline();
        long otherDeadline = other.earliestDeadline();
        return deadline == otherDeadline ? one.minimum < other.minimum : deadline < otherDeadline;
    }

    private static long lead(int count) {
        return SHORTEST_LEAD_NANOS + LEAD_NANOS_PER_ENTRY * count;
    }

    private static long before(long time, long span) {
        return time < Long.MIN_VALUE + span ? Long.MIN_VALUE : time - span;
    }
}
