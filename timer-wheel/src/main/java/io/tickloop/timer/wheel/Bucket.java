package io.tickloop.timer.wheel;

import org.jspecify.annotations.Nullable;

/**
 * One bucket of a {@link Wheel}: an unsorted stack of entries, each a key and a node's handle. It is not thread-safe.
 *
 * <p>A key is a deadline, except in a <em>tied</em> bucket. All entries of that have one deadline, so their keys are
 * their orders.
 */
final class Bucket {
    final Wheel wheel;

    /** Its index in the wheel. */
    final int digit;

    int top = EntryStacks.EMPTY;
    int count;

    // Bounds of the keys in the stack. They may be those of entries that have left it.
    long minimum = Long.MAX_VALUE;
    long maximum = Long.MIN_VALUE;

    /** The wheel into which it is split. New entries go there, and the stack holds what has yet to move. */
    @Nullable
    Wheel finer;

    Bucket(Wheel wheel, int digit) {
        this.wheel = wheel;
        this.digit = digit;
    }

    /** Returns a number by which {@link WheelTree#bucket} finds it. */
    int id() {
        return wheel.id * Wheel.BUCKETS + digit;
    }

    boolean isTied() {
        return wheel.isTied(digit);
    }

    /** Returns a lower bound of the deadlines in a stack that is not empty. It is exact if the bucket is tied. */
    long earliestDeadline() {
        return isTied() ? wheel.tiedDeadline(digit) : minimum;
    }

    /** Tells whether the entries agree in both deadline and order, so that there is nothing to sort. */
    boolean isUniform() {
        return minimum == maximum && isTied();
    }
}
