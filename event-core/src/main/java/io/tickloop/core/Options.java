package io.tickloop.core;

import io.tickloop.MissedTicks;
import io.tickloop.core.monitor.EventKind;
import org.jspecify.annotations.Nullable;

/**
 * The part of an event that plain one-shot timers do not need. They share instances which nobody writes to, one for the
 * base and one for each common timeout. An event gets its own when it first differs.
 *
 * <p>Plain fields are written before a change of the state word, and read after it.
 */
final class Options {
    /** For {@link #period} and {@link #commonDuration}: there is none. */
    static final long NONE = 0;

    static final long NO_PLACE = -1;

    final Engine engine;
    final EventIndex index;
    final EventKind kind;
    final boolean shared;

    /** That of its priority. */
    Level level;

    boolean persistent;
    boolean daemon;

    MissedTicks missedTicks = MissedTicks.SKIP;
    long period = NONE;

    /** The common timeout of the last add. Racing adds may mix it up, which only changes the cost. */
    long commonDuration;

    volatile @Nullable String name;

    /** The latest activation from another thread, until the loop has got to it. */
    volatile @Nullable Activation activation;

    // Guarded by the loop's lock.

    /** The level whose structures have the event, if any have. After a change of priority it lags for a while. */
    Level keptIn;

    /** Where it waits to run because its source has triggered it. */
    long readyPlace = NO_PLACE;

    /** Where it waits to run because a callback has activated it. */
    long manualPlace = NO_PLACE;

    /** The threads that wait for the end of its present run. */
    @Nullable
    CancelWaiters waiters;

    private Options(Engine engine, EventKind kind, boolean shared, long commonDuration) {
        this.engine = engine;
        this.index = engine.levels.index;
        this.kind = kind;
        this.shared = shared;
        this.commonDuration = commonDuration;
        this.keptIn = engine.levels.standard;
        this.level = keptIn;
    }

    static Options forWatcher(Engine engine, EventKind kind) {
        return new Options(engine, kind, false, NONE);
    }

    /** For all plain timers with this common duration, or with {@link #NONE}. */
    static Options shared(Engine engine, long commonDuration) {
        return new Options(engine, EventKind.TIMER, true, commonDuration);
    }

    /** A copy of shared options, for one timer to write to. */
    Options unshared() {
        return new Options(engine, kind, false, commonDuration);
    }

    /** The lanes by which other threads tell the loop that they have changed the event. */
    ChangeLanes lanes() {
        return kind == EventKind.TIMER ? level.timerLanes : engine.levels.watcherLanes;
    }
}
