package io.tickloop.core.watchers;

import io.tickloop.Event;
import io.tickloop.core.dispatch.EventIndex;
import io.tickloop.core.dispatch.Levels;
import io.tickloop.core.event.StateWord;
import io.tickloop.core.support.Backoff;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Nanos;
import io.tickloop.core.support.Settings;
import io.tickloop.core.support.Source;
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
 * system time moves them all at once and no relative timer. It belongs to the loop's thread.
 */
public final class WallTimers implements Source {
    /** The system does not announce a change of its time, so the loop looks this often. */
    private static final long LOOK_INTERVAL = TimeUnit.MILLISECONDS.toNanos(900);

    /** A smaller step back, such as time synchronisation makes, only makes the next ticks wait that much longer. */
    private static final Duration TOLERATED_STEP = Duration.ofSeconds(1);

    private static final Comparator<WallEvent> BY_TIME =
            Comparator.<WallEvent, Instant>comparing(event -> event.filedAt).thenComparingLong(e -> e.filedOrder);

    private final Clock clock;
    private final EventIndex index;
    private final Levels levels;
    private final Backoff backoff;
    private final int batchLimit;

    /** A virtual clock's wall time is changed only by the test, which ends the wait. */
    private final long lookInterval;

    /** A set for each priority up to the last that has been used, so that a flood in one holds up no other. */
    private final List<TreeSet<WallEvent>> byPriority = new ArrayList<>();

    private int size;
    private long filings;

    /** The latest time seen since the ticks were last worked out. */
    private Instant latest = Instant.MIN;

    public WallTimers(EventIndex index, Levels levels, Backoff backoff, Settings settings) {
        this.clock = settings.wallClock;
        this.index = index;
        this.levels = levels;
        this.backoff = backoff;
        this.batchLimit = settings.batchLimit;
        boolean virtual = settings.clock != null && settings.clock.isVirtual();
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
        event.filedPriority = event.priority();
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
    public long nextLook(long now) {
        if (size == 0 || backoff.isPausing()) {
            return TimerQueue.NEVER;
        }
        try {
            Instant wallTime = now();
            if (hasSteppedBack(wallTime)) {
                return now;
            }
            long delay = lookInterval;
            for (int priority = 0; priority < byPriority.size(); priority++) {
                TreeSet<WallEvent> events = byPriority.get(priority);
                delay = events.isEmpty() ? delay : Math.min(delay, nanosBetween(wallTime, events.first().filedAt));
            }
            long time = LoopClock.after(now, delay);
            return time == LoopClock.NEVER ? TimerQueue.NEVER : time;
        } catch (OutOfMemoryError error) {
            backoff.note(error);
            return TimerQueue.NEVER;
        }
    }

    /** Lets the timers whose time has come wait to run, up to a batch for each priority. */
    public void expire() {
        if (size == 0 || backoff.isPausing()) {
            return;
        }
        try {
            Instant now = now();
            if (hasSteppedBack(now)) {
                realign(now);
            }
            latest = now.isAfter(latest) ? now : latest;
            for (int priority = 0; priority < byPriority.size(); priority++) {
                expire(priority, now);
            }
        } catch (OutOfMemoryError error) {
            backoff.note(error);
        }
    }

    private boolean hasSteppedBack(Instant now) {
        return now.isBefore(latest) && now.plus(TOLERATED_STEP).isBefore(latest);
    }

    private void expire(int priority, Instant now) {
        TreeSet<WallEvent> events = byPriority.get(priority);
        // Relative timers fill the queue of timeouts up to one batch. The second keeps them from shutting these out.
        for (int fired = 0; fired < batchLimit && !events.isEmpty(); fired++) {
            if (events.first().filedAt.isAfter(now) || levels.timeoutsWaiting(priority) >= 2L * batchLimit) {
                return;
            }
            fire(events.first(), now);
        }
    }

    /** Brings the ticks forward after a step back. A step of less than an event's interval repeats none of them. */
    private void realign(Instant now) {
        Duration step = Duration.ofNanos(nanosBetween(now, latest));
        List<WallEvent> all = new ArrayList<>(size);
        byPriority.forEach(all::addAll);
        for (WallEvent event : all) {
            if (event.isPersistent() && event.filedAt.isAfter(now)) {
                if (step.compareTo(intervalOf(event)) >= 0) {
                    event.lastTick = Instant.MIN;
                }
                event.next = nextTime(event, event.lastTick.isAfter(now) ? event.lastTick : now);
                index.updateOrRetry(event);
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

    /** A user's schedule that fails is reported, and has ended. Lack of memory is the loop's to try again. */
    private @Nullable Instant nextTime(WallEvent event, Instant after) {
        try {
            return event.schedule.next(after);
        } catch (OutOfMemoryError heapIsFull) {
            throw heapIsFull;
        } catch (Throwable failure) {
            event.engine().errors.report(event, failure);
            return null;
        }
    }

    private void fire(WallEvent event, Instant now) {
        long word = event.word();
        if (!StateWord.isAdded(word) || !event.filedAt.equals(event.next)) {
            index.updateOrRetry(event); // Another thread's cancel or add is on its way here.
            return;
        }
        Instant following = nextTime(event, now);
        Instant tick = following != null && event.schedule instanceof WallTimes.Aligned aligned
                ? following.minus(aligned.interval())
                : now;
        if (!index.timeOut(event, word)) {
            return; // It stays first, for another look.
        }
        event.lastTick = tick;
        if (event.isPersistent()) {
            event.next = following;
            index.updateOrRetry(event);
        } else {
            byPriority.get(event.filedPriority).remove(event);
            size--;
        }
    }

    @Override
    public void forEach(Consumer<Event> action) {
        byPriority.forEach(events -> events.forEach(action));
    }

    @Override
    public void close() {
        byPriority.clear();
        size = 0;
    }
}
