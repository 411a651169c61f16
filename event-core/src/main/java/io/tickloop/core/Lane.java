package io.tickloop.core;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jctools.queues.atomic.MpscUnboundedAtomicArrayQueue;

/**
 * A JCTools MPSC queue by which other threads reach the loop. Any thread offers, and whoever holds the {@link LoopLock}
 * takes. Entries are numbered from zero, so {@link #offered} and {@link #polled} name positions in it.
 *
 * <p>An offer claims a slot with a compare-and-set, and then stores into it. A producer that is descheduled in between
 * leaves a <em>hole</em>, which no consumer can get past until that producer goes on. JCTools' {@code peek} and {@code
 * poll} spin there, so only their relaxed forms are used.
 *
 * <p>It starts small, and each chunk that it adds is larger, up to a bound. An offer that cannot get its chunk throws
 * {@link OutOfMemoryError} and changes nothing.
 */
final class Lane extends MpscUnboundedAtomicArrayQueue<Object> {
    private static final int FIRST_CHUNK = 1024;
    private static final int LARGEST_CHUNK = 32_768;
    private static final int GROWTH = 8;

    private static final AtomicLongFieldUpdater<Lane> ADDS_WITHOUT_OFFER =
            AtomicLongFieldUpdater.newUpdater(Lane.class, "addsWithoutOffer");

    /** From this position on, so much waits that a sleeping loop should wake, even if none of it is urgent. */
    volatile long pilesUpAt;

    /** How many entries have been polled, but only into a {@link Fifo} where they still wait. */
    volatile int moved;

    // These three are the SubmissionLimit's.
    volatile long allowedUpTo;
    volatile long exempt;
    long settled;

    /** Counts the adds that took a number from this lane and made no offer. */
    private volatile long addsWithoutOffer;

    Lane(long pilesUpAt) {
        super(FIRST_CHUNK);
        this.pilesUpAt = pilesUpAt;
    }

    /** A chunk has a power of two of slots, and one more for the link to the next. */
    @Override
    protected int getNextBufferSize(AtomicReferenceArray<Object> full) {
        return Math.min((full.length() - 1) * GROWTH, LARGEST_CHUNK) + 1;
    }

    /**
     * The number of claimed slots. JCTools keeps twice that, and adds one while an offer grows the queue. Rounding up
     * makes such an offer a hole like any other, where the queue would otherwise look empty. If the growth fails, the
     * number falls again.
     */
    long offered() {
        return (lvProducerIndex() + 1) >> 1;
    }

    boolean isPilingUp() {
        return offered() >= pilesUpAt;
    }

    long polled() {
        return lvConsumerIndex() >> 1;
    }

    /** What has left the lane for good. While an entry is being moved, the answer may be too low. */
    long taken() {
        return polled() - moved;
    }

    /**
     * Numbers an add, higher than the earlier ones of the threads that use this lane. One that has made an offer since
     * it read the position needs no atomic step.
     */
    long numberAdd(long position) {
        return position + (offered() > position ? addsWithoutOffer : ADDS_WITHOUT_OFFER.getAndIncrement(this));
    }

    /** Does the same for an add that is about to offer. */
    long numberOffer(long position) {
        return position + addsWithoutOffer;
    }
}
