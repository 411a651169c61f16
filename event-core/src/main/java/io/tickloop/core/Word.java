package io.tickloop.core;

import io.tickloop.core.support.LoopClock;

/**
 * The layout of a state word: a deadline in the high 59 bits, and five flags. The flags here are those of an event, for
 * which zero means idle. {@link EventState} has their transitions, and {@link TaskState} uses the five bits in its own
 * way.
 */
final class Word {
    /** The event has a slot in a lane. */
    static final long SUBMITTED = 1;

    /** The event is on its first way to the loop, which has no trace of it yet. */
    static final long UNSEEN = 1 << 1;

    /** An add is writing the period, so the loop must not re-arm by it. */
    static final long CHANGING_PERIOD = 1 << 2;

    /** What a watcher watches for waits to run. */
    static final long READY = 1 << 3;

    /** A manual activation waits to run. */
    static final long MANUAL = 1 << 4;

    /** In place of a deadline: the event is not added. */
    static final long NOT_ADDED = 0;

    /** In place of a deadline: the event is added and does not time out. Real deadlines lie below. */
    static final long NEVER = LoopClock.NEVER;

    private static final int FLAG_BITS = 5;
    private static final long FLAGS = (1 << FLAG_BITS) - 1;

    private Word() {}

    static long deadline(long word) {
        return word >>> FLAG_BITS;
    }

    static long withDeadline(long word, long deadline) {
        return deadline << FLAG_BITS | (word & FLAGS);
    }

    static boolean has(long word, long anyOfFlags) {
        return (word & anyOfFlags) != 0;
    }

    static boolean isAdded(long word) {
        return deadline(word) != NOT_ADDED;
    }

    static boolean isPending(long word) {
        return (word & ~(SUBMITTED | UNSEEN | CHANGING_PERIOD)) != 0;
    }

    /** Whether an add of this deadline only postpones the event, which the loop need not hear of. */
    static boolean isPostponedBy(long word, long deadline) {
        return isAdded(word) && deadline >= deadline(word);
    }
}
