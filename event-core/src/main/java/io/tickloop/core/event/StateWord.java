package io.tickloop.core.event;

import io.tickloop.core.support.LoopClock;

/**
 * The layout of an event's state word: a deadline in the high 59 bits, and five flags. Zero is an idle event. {@link
 * EventState} has the transitions.
 */
public final class StateWord {
    /** The event is in the inbox, or the thread that set this is about to put it there. */
    public static final long SUBMITTED = 1;
    /** An add is writing the period, so the loop must not re-arm by it. */
    static final long CHANGING_PERIOD = 1 << 1;
    /** A timeout waits to run. */
    public static final long DUE = 1 << 2;
    /** What a watcher watches for waits to run. */
    public static final long READY = 1 << 3;
    /** A manual activation waits to run. */
    public static final long MANUAL = 1 << 4;

    public static final long REASONS = DUE | READY | MANUAL;

    private static final int FLAG_BITS = 5;
    private static final long FLAGS = (1 << FLAG_BITS) - 1;

    /** In place of a deadline: the event is not added. */
    static final long NOT_ADDED = 0;
    /** In place of a deadline: the loop has claimed a run of a persistent event, and is working out the next. */
    public static final long REARMING = -1L >>> FLAG_BITS;
    /** In place of a deadline: the event is added and does not time out. Real deadlines lie below. */
    public static final long NEVER = LoopClock.NEVER;

    private StateWord() {}

    public static long deadline(long word) {
        return word >>> FLAG_BITS;
    }

    static long withDeadline(long word, long deadline) {
        return deadline << FLAG_BITS | (word & FLAGS);
    }

    public static boolean has(long word, long anyOfFlags) {
        return (word & anyOfFlags) != 0;
    }

    /** Whether it has a deadline and no flag. */
    public static boolean isOnlyAdded(long word) {
        return word != 0 && !has(word, FLAGS);
    }

    public static boolean isAdded(long word) {
        return deadline(word) != NOT_ADDED;
    }

    public static boolean isPending(long word) {
        return isAdded(word) || has(word, REASONS);
    }

    /** Whether the event belongs in the timer queue. One that is due or ready gets there again when it has run. */
    public static boolean awaitsDeadline(long word) {
        return isAdded(word) && !has(word, DUE | READY);
    }

    /** Whether an add of this deadline only postpones the event, which the loop need not hear of. */
    public static boolean isPostponedBy(long word, long deadline) {
        return isAdded(word) && !has(word, DUE) && deadline >= deadline(word);
    }
}
