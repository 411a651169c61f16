package io.tickloop.core;

import io.tickloop.Callback;
import io.tickloop.Ready;
import io.tickloop.Watcher;
import java.time.Duration;
import java.time.Instant;

/** A timer on the wall clock. Its word has no deadline; {@link WallTimers} marks it due. */
final class WallEvent extends WatcherEvent<Watcher> {
    final WallSchedule schedule;
    private final Callback<? super Watcher> callback;

    /** When it fires next: set by an add, and by the loop for later ticks. */
    volatile Instant next = Instant.MAX;

    /** The key under which the loop has filed it. */
    Instant filedAt = Instant.MAX;

    long filedOrder;

    WallEvent(Loop loop, WallSchedule schedule, Callback<? super Watcher> callback) {
        super(loop, Kind.TIMER, schedule instanceof WallSchedule.Aligned);
        this.schedule = schedule;
        this.callback = callback;
    }

    @Override
    Watcher self() {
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
    void checkTimeout() {
        throw new UnsupportedOperationException("A wall-clock timer has its own time: call add() with no argument");
    }

    @Override
    void checkAdd() {
        next = schedule.next(details().loop.wallTimers.now());
    }

    @Override
    void afterAdd() {
        resubmit();
    }

    @Override
    void follow() {
        details().loop.wallTimers.follow(this);
    }

    @Override
    public Duration remaining() {
        if (!isAdded()) {
            return Duration.ZERO;
        }
        return Duration.ofNanos(
                WallTimers.nanosBetween(details().loop.wallTimers.now(), next));
    }

    @Override
    void invoke(Ready ready) throws Exception {
        callback.run(this, ready);
    }

    @Override
    String describe() {
        return "wall-clock timer " + schedule;
    }
}
