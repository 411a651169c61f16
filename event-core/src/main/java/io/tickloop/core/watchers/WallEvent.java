package io.tickloop.core.watchers;

import io.tickloop.Callback;
import io.tickloop.Ready;
import io.tickloop.Watcher;
import io.tickloop.core.engine.Engine;
import io.tickloop.core.engine.WatcherEvent;
import io.tickloop.core.monitor.EventKind;
import java.time.Duration;
import java.time.Instant;

/** A timer on the wall clock. Its state word has no deadline; {@link WallTimers} marks it due. */
public final class WallEvent extends WatcherEvent<Watcher> {
    final WallSchedule schedule;

    private final WallTimers timers;
    private final Callback<? super Watcher> callback;

    /** When it fires next: set by an add, and by the loop for later ticks. */
    volatile Instant next = Instant.MAX;

    // These belong to the loop's thread.

    /** The key under which the loop has filed it. */
    Instant filedAt = Instant.MAX;

    long filedOrder;
    int filedPriority;

    /** The time that it last fired for, which a small step back of the clock must not bring again. */
    Instant lastTick = Instant.MIN;

    public WallEvent(Engine engine, WallTimers timers, WallSchedule schedule, Callback<? super Watcher> callback) {
        super(engine, EventKind.TIMER, schedule instanceof WallSchedule.Aligned);
        this.timers = timers;
        this.schedule = schedule;
        this.callback = callback;
    }

    @Override
    protected Watcher self() {
        return this;
    }

    @Override
    public Watcher persistent() {
        if (schedule instanceof WallSchedule.Once) {
            throw new UnsupportedOperationException(
                    "An instant comes only once: for a timer that repeats, call newWallTimer(interval, offset, ...)");
        }
        return super.persistent();
    }

    @Override
    protected void checkTimeout() {
        throw new UnsupportedOperationException("A wall-clock timer has its own time: call add() with no argument");
    }

    @Override
    protected void beforeAdd() {
        next = schedule.next(timers.now());
    }

    @Override
    protected void afterAdd() {
        resubmit();
    }

    @Override
    protected void syncRegistration() {
        timers.sync(this);
    }

    @Override
    public Duration remaining() {
        return isAdded() ? Duration.ofNanos(WallTimers.nanosBetween(timers.now(), next)) : Duration.ZERO;
    }

    @Override
    protected void invoke(Ready ready) throws Exception {
        callback.run(this, ready);
    }

    @Override
    protected String describe() {
        return "wall-clock timer " + schedule;
    }
}
