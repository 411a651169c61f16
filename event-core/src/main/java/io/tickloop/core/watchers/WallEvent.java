package io.tickloop.core.watchers;

import io.tickloop.Callback;
import io.tickloop.Ready;
import io.tickloop.Watcher;
import io.tickloop.core.engine.Engine;
import io.tickloop.core.engine.WatcherEvent;
import io.tickloop.core.monitor.EventKind;
import java.time.Duration;
import java.time.Instant;

/** A timer on the wall clock. Its word has no deadline; {@link WallTimers} marks it due. */
public final class WallEvent extends WatcherEvent<Watcher> {
    final WallSchedule schedule;
    private final WallTimers timers;
    private final Callback<? super Watcher> callback;

    /** When it fires next: set by an add, and by the loop for later ticks. */
    volatile Instant next = Instant.MAX;

    /** The key under which the loop has filed it. */
    Instant filedAt = Instant.MAX;

    long filedOrder;

    public WallEvent(Engine engine, WallTimers timers, WallSchedule schedule, Callback<? super Watcher> callback) {
        super(engine, EventKind.TIMER, schedule instanceof WallSchedule.Aligned);
        this.timers = timers;
        this.schedule = schedule;
        this.callback = callback;
    }

    @Override
    public Watcher self() {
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
    public void checkTimeout() {
        throw new UnsupportedOperationException("A wall-clock timer has its own time: call add() with no argument");
    }

    @Override
    public void checkAdd() {
        next = schedule.next(timers.now());
    }

    @Override
    public void afterAdd() {
        resubmit();
    }

    @Override
    public void syncRegistration() {
        timers.syncRegistration(this);
    }

    @Override
    public Duration remaining() {
        if (!isAdded()) {
            return Duration.ZERO;
        }
        return Duration.ofNanos(WallTimers.nanosBetween(timers.now(), next));
    }

    @Override
    public void invoke(Ready ready) throws Exception {
        callback.run(this, ready);
    }

    @Override
    public String describe() {
        return "wall-clock timer " + schedule;
    }
}
