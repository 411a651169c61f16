package io.tickloop.core;

import io.tickloop.MissedTicks;
import org.jspecify.annotations.Nullable;

/**
 * The part of an event that plain one-shot timers do not need. They all share one instance, which nobody writes to, and
 * that keeps each of them at 56 bytes. An event gets its own copy when it first differs.
 *
 * <p>Plain fields are written before a change of the state word, and read after it.
 */
final class Details {
    /** For {@link #period} and {@link #commonDuration}: there is none. */
    static final long NONE = 0;

    final Loop loop;
    final Kind kind;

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

    Details(Loop loop, Kind kind, int priority) {
        this.loop = loop;
        this.kind = kind;
        this.priority = priority;
    }

    Details fresh(Kind kind) {
        return new Details(loop, kind, priority);
    }
}
