package io.tickloop.core.engine;

import io.tickloop.MissedTicks;
import io.tickloop.core.monitor.EventKind;
import org.jspecify.annotations.Nullable;

/**
 * The part of an event that plain one-shot timers do not need. They share instances which nobody writes to, one for the
 * base and one for each common timeout, and that keeps each of them at 56 bytes. An event gets its own when it first
 * differs.
 *
 * <p>Plain fields are written before a change of the state word, and read after it.
 */
public final class Details {
    /** For {@link #period} and {@link #commonDuration}: there is none. */
    public static final long NONE = 0;

    public final Engine engine;
    final EventKind kind;
    final boolean shared;

    public int priority;
    public boolean persistent;
    public boolean daemon;
    MissedTicks missedTicks = MissedTicks.SKIP;
    long period = NONE;

    /** The common timeout of the last add. Racing adds may mix it up, which only changes the cost. */
    long commonDuration = NONE;

    volatile @Nullable String name;

    /** The activation from another thread that is on its way to the loop. */
    volatile @Nullable Activation activation;

    /** The threads in {@code cancelAndWait}, once there has been one. */
    volatile @Nullable CancelWaiters cancelWaiters;

    private Details(Engine engine, EventKind kind, boolean shared) {
        this.engine = engine;
        this.kind = kind;
        this.shared = shared;
        this.priority = engine.defaultPriority();
    }

    static Details own(Engine engine, EventKind kind) {
        return new Details(engine, kind, false);
    }

    /** For all plain timers with this common duration, or with {@link #NONE}. */
    static Details shared(Engine engine, long commonDuration) {
        var details = new Details(engine, EventKind.TIMER, true);
        details.commonDuration = commonDuration;
        return details;
    }
}
