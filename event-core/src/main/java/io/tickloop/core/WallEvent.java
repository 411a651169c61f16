package io.tickloop.core;

import io.tickloop.Callback;
import io.tickloop.Ready;
import io.tickloop.Watcher;
import io.tickloop.core.monitor.EventKind;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A timer on the wall clock. Its state word has no deadline until {@link WallTimers} finds that it is due. */
final class WallEvent extends WatcherEvent<Watcher> {
    final WallTimes schedule;

    private final WallTimers timers;
    private final Callback<? super Watcher> callback;

    /** When it fires next, or null if its times have ended: set by an add, and by the loop for later ticks. */
    volatile @Nullable Instant next = Instant.MAX;

    /** The time of its last add, until the loop has seen that. */
    volatile Instant addedAt = Instant.MIN;

    // These need the loop's lock.

    /** The key under which the loop has filed it. */
    Instant filedAt = Instant.MAX;

    long filedOrder;
    int filedPriority;

    /** The time that it last fired for, which a small step back of the clock must not bring again. */
    Instant lastTick = Instant.MIN;

    WallEvent(Engine engine, WallTimers timers, WallTimes schedule, Callback<? super Watcher> callback) {
        super(engine, EventKind.TIMER, !(schedule instanceof WallTimes.Once));
        this.timers = timers;
        this.schedule = schedule;
        this.callback = callback;
    }

    @Override
    Watcher self() {
        return this;
    }

    @Override
    public Watcher persistent() {
        if (schedule instanceof WallTimes.Once) {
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
    void beforeAdd() {
        Instant now = timers.now();
        next = schedule.next(now);
        addedAt = now;
    }

    @Override
    void afterAdd() {
        endIfOver();
        resubmit();
    }

    /** Ends the add if its times have ended and no last run waits. An activation stays. */
    private void endIfOver() {
        if (next == null) {
            replaceDeadline(Word.NEVER, Word.NOT_ADDED);
        }
    }

    @Override
    boolean survivesRun() {
        return super.survivesRun() && next != null;
    }

    @Override
    void syncSource() {
        endIfOver();
        timers.sync(this);
    }

    @Override
    public Duration remaining() {
        Instant time = next;
        return isAdded() && time != null
                ? Duration.ofNanos(WallTimers.nanosBetween(timers.now(), time))
                : Duration.ZERO;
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
