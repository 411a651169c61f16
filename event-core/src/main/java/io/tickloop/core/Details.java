package io.tickloop.core;

import io.tickloop.MissedTicks;
import org.jspecify.annotations.Nullable;

/**
 * The part of an event that plain one-shot timers do not need. They share instances which nobody writes to, one for the
 * base and one for each common timeout, and that keeps each of them at 56 bytes. An event gets its own when it first
 * differs.
 *
 * <p>Plain fields are written before a change of the state word, and read after it.
 */
final class Details {
    /** For {@link #period} and {@link #commonDuration}: there is none. */
    static final long NONE = 0;

    final Loop loop;
    final Kind kind;
    final boolean shared;

    int priority;
    boolean persistent;
    boolean daemon;
    MissedTicks missedTicks = MissedTicks.SKIP;
    long period = NONE;

    /** The common timeout of the last add. Racing adds may mix it up, which only changes the cost. */
    long commonDuration = NONE;

    volatile @Nullable String name;

    /** The activation from another thread that is on its way to the loop. */
    volatile @Nullable Activation activation;

    /** The threads in {@code cancelAndWait}, once there has been one. */
    volatile @Nullable CancelWaiters cancelWaiters;

    private Details(Loop loop, Kind kind, boolean shared) {
        this.loop = loop;
        this.kind = kind;
        this.shared = shared;
        this.priority = loop.active.defaultPriority();
    }

    static Details own(Loop loop, Kind kind) {
        return new Details(loop, kind, false);
    }

    /** For all plain timers with this common duration, or with {@link #NONE}. */
    static Details shared(Loop loop, long commonDuration) {
        var details = new Details(loop, Kind.TIMER, true);
        details.commonDuration = commonDuration;
        return details;
    }
}
