package io.tickloop.core;

import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Nanos;
import io.tickloop.spi.TimerQueue;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The wall-clock timers that are added. They are kept apart from the timer queue, in wall time, so a change of the
 * system time moves them all at once and no relative timer. One that is due becomes a timeout like any other. It needs
 * the loop's lock.
 */
final class WallTimers {
    /** The system does not announce a change of its time, so the loop looks this often. */
    private static final long LOOK_INTERVAL = TimeUnit.MILLISECONDS.toNanos(900);

    /** A smaller step back, such as time synchronisation makes, only makes the next ticks wait that much longer. */
    private static final Duration TOLERATED_STEP = Duration.ofSeconds(1);

    private static final Comparator<WallEvent> BY_TIME =
            Comparator.<WallEvent, Instant>comparing(event -> event.filedAt).thenComparingLong(e -> e.filedOrder);

    private final Clock clock;
    private final Engine engine;
    private final int batchLimit;

    /** A virtual clock's wall time is changed only by the test, which ends the wait. */
    private final long lookInterval;

    /** A set for each priority up to the last that has been used, so that a flood in one holds up no other. */
    private final List<TreeSet<WallEvent>> byPriority = new ArrayList<>();

    private int size;
    private long filings;

    /** The latest time seen since the ticks were last worked out. */
    private Instant latest = Instant.MIN;

    WallTimers(Engine engine, Clock clock, boolean virtual, int batchLimit) {
        this.engine = engine;
        this.clock = clock;
        this.batchLimit = batchLimit;
        this.lookInterval = virtual ? Long.MAX_VALUE : LOOK_INTERVAL;
    }

    static long nanosBetween(Instant from, Instant to) {
        Duration between =
                Duration.ofSeconds(to.getEpochSecond() - from.getEpochSecond(), (long) to.getNano() - from.getNano());
        return Math.max(0, Nanos.of(between));
    }

    /** Reads the wall clock, on any thread. */
    Instant now() {
        return clock.instant();
    }

    /** Files the event under its next time, or drops it. */
    void sync(WallEvent event) {
        if (event.filedPriority < byPriority.size()
                && byPriority.get(event.filedPriority).remove(event)) {
            size--;
        }
        Instant next = event.next;
        if (!event.isWatching() || next == null) {
            return;
        }
        event.filedAt = next;
        event.filedOrder = ++filings;
        event.filedPriority = event.options.level.priority;
        while (byPriority.size() <= event.filedPriority) {
            byPriority.add(new TreeSet<>(BY_TIME));
        }
        byPriority.get(event.filedPriority).add(event);
        size++;
        if (event.schedule instanceof WallTimes.Aligned aligned && !event.lastTick.isAfter(latest)) {
            noteAddedAfter(event, aligned);
        } else if (event.schedule instanceof WallTimes.Scheduled && event.addedAt.isAfter(latest)) {
            latest = event.addedAt;
        }
        event.addedAt = Instant.MIN;
    }

    /** The clock may have been set back since the add, which the next look then sees as a step. */
    private void noteAddedAfter(WallEvent event, WallTimes.Aligned aligned) {
        Instant previousTick = event.filedAt.minus(aligned.interval());
        if (previousTick.isAfter(latest) && !previousTick.equals(event.lastTick)) {
            latest = previousTick;
        }
    }

    /** When the loop has to look at the wall clock next, on its own scale, or {@link TimerQueue#NEVER}. */
    long nextLook(long now) {
        if (size == 0) {
            return TimerQueue.NEVER;
        }
        Instant wallTime = now();
        if (hasSteppedBack(wallTime)) {
            return now;
        }
        long delay = lookInterval;
        for (TreeSet<WallEvent> events : byPriority) {
            delay = events.isEmpty() ? delay : Math.min(delay, nanosBetween(wallTime, events.first().filedAt));
        }
        long time = LoopClock.after(now, delay);
        return time == LoopClock.NEVER ? TimerQueue.NEVER : time;
    }

    /** Gives the timers whose time has come this deadline, up to a batch for each priority. */
    void expire(long deadline) {
        if (size == 0) {
            return;
        }
        Instant now = now();
        if (hasSteppedBack(now)) {
            realign(now);
        }
        latest = now.isAfter(latest) ? now : latest;
        for (int priority = 0; priority < byPriority.size(); priority++) {
            TreeSet<WallEvent> events = byPriority.get(priority);
            for (int fired = 0;
                    fired < batchLimit
                            && !events.isEmpty()
                            && !events.first().filedAt.isAfter(now);
                    fired++) {
                fire(events.first(), now, deadline);
            }
        }
    }

    private boolean hasSteppedBack(Instant now) {
        return now.isBefore(latest) && now.plus(TOLERATED_STEP).isBefore(latest);
    }

    /** Brings the ticks forward after a step back. A step of less than an event's interval repeats none of them. */
    private void realign(Instant now) {
        Duration step = Duration.ofNanos(nanosBetween(now, latest));
        List<WallEvent> all = new ArrayList<>(size);
        byPriority.forEach(all::addAll);
        for (WallEvent event : all) {
            if (event.options.persistent && event.filedAt.isAfter(now)) {
                if (step.compareTo(intervalOf(event)) >= 0) {
                    event.lastTick = Instant.MIN;
                }
                Instant next = nextTime(event, event.lastTick.isAfter(now) ? event.lastTick : now);
                engine.levels.reserveRetry();
                event.next = next;
                engine.levels.followOrRetry(event);
            }
        }
        latest = now;
    }

    /** For a user's schedule, that is the time from its last run to its next. */
    private static Duration intervalOf(WallEvent event) {
        return event.schedule instanceof WallTimes.Aligned aligned
                ? aligned.interval()
                : Duration.ofNanos(nanosBetween(event.lastTick, event.filedAt));
    }

    /**
     * Asks the schedule, without the lock. A user's that fails is reported, and has ended. Lack of memory is the loop's
     * to try again.
     */
    private @Nullable Instant nextTime(WallEvent event, Instant after) {
        engine.lock.unlock();
        try {
            return event.schedule.next(after);
        } catch (OutOfMemoryError heapIsFull) {
            throw heapIsFull;
        } catch (Throwable failure) {
            engine.errors.callbackFailed(event, failure);
            return null;
        } finally {
            engine.lock.lockOnLoop();
        }
    }

    private static boolean isFiledRight(WallEvent event, Instant time) {
        return event.isAdded() && time.equals(event.filedAt) && time.equals(event.next);
    }

    private void fire(WallEvent event, Instant now, long deadline) {
        Instant time = event.filedAt;
        boolean wasRight = isFiledRight(event, time);
        Instant following = wasRight ? nextTime(event, now) : null;
        long word = event.word();
        engine.levels.reserveRetry();
        if (!wasRight || !Word.isAdded(word) || !isFiledRight(event, time)) {
            engine.levels.followOrRetry(event); // Another thread's cancel or add is on its way here.
            return;
        }
        Instant tick = following != null && event.schedule instanceof WallTimes.Aligned aligned
                ? following.minus(aligned.interval())
                : now;
        if (!engine.levels.index.makeDue(event, word, deadline)) {
            return; // It stays first, for another look.
        }
        event.lastTick = tick;
        if (event.options.persistent) {
            event.next = following;
            engine.levels.followOrRetry(event);
        } else if (byPriority.get(event.filedPriority).remove(event)) {
            size--;
        }
    }

    void forEach(Consumer<Object> action) {
        byPriority.forEach(events -> events.forEach(action));
    }

    void close() {
        byPriority.clear();
        size = 0;
    }
}
