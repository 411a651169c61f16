package io.tickloop.core.support;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/** A volatile {@code long} with a cache line to itself, so that writing it slows no reader of other data. */
@SuppressWarnings("UnusedVariable") // HotSpot keeps fields of one size in their order.
public final class PaddedLong extends Padded {
    private static final AtomicLongFieldUpdater<PaddedLong> VALUE =
            AtomicLongFieldUpdater.newUpdater(PaddedLong.class, "value");

    private volatile long value;
    private long after1, after2, after3, after4, after5, after6, after7;

    public long get() {
        return value;
    }

    public void set(long next) {
        value = next;
    }

    public void setRelease(long next) {
        VALUE.lazySet(this, next);
    }

    public boolean compareAndSet(long expected, long next) {
        return VALUE.compareAndSet(this, expected, next);
    }

    public long getAndAdd(long change) {
        return VALUE.getAndAdd(this, change);
    }
}
