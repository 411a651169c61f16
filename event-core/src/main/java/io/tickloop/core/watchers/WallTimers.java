package io.tickloop.core.watchers;

import io.tickloop.core.engine.ActiveQueues;
import io.tickloop.core.engine.CoreEvent;
import io.tickloop.core.engine.Source;
import io.tickloop.core.engine.StateWord;
import io.tickloop.core.support.Nanos;
import io.tickloop.spi.TimerQueue;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The wall-clock timers that are added. They are kept apart from the timer queue, in wall time, so a change of the
 * system time moves them all at once and no relative timer. It belongs to the loop's thread.
 */
public final class WallTimers implements Source {
    /** The system does not announce a change of its time, so the loop looks this often. */
    private static final long LOOK_INTERVAL = TimeUnit.MILLISECONDS.toNanos(900);

    /** A smaller step back, such as time synchronisation makes, does not repeat a tick that has just fired. */
    private static final Duration TOLERATED_STEP = Duration.ofSeconds(1);

    private final TreeSet<WallEvent> events = new TreeSet<>(
            Comparator.<WallEvent, Instant>comparing(event -> event.filedAt).thenComparingLong(e -> e.filedOrder));
    private final Clock clock;
    private final ActiveQueues active;
    private final int limit;
    private long filings;

    /** The latest time seen since the ticks were last worked out. */
    private Instant latest = Instant.MIN;

    public WallTimers(Clock clock, ActiveQueues active, int limit) {
        this.clock = clock;
        this.active = active;
        this.limit = limit;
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

    void syncRegistration(WallEvent event) {
        events.remove(event);
        if (event.isWatching()) {
            file(event, event.next);
            if (event.schedule instanceof WallSchedule.Aligned aligned) {
                noteSeen(event.filedAt.minus(aligned.interval())); // The clock may have been set back since the add.
            }
        }
    }

    private void file(WallEvent event, Instant time) {
        event.filedAt = time;
        event.filedOrder = ++filings;
        events.add(event);
    }

    private void noteSeen(Instant time) {
        if (time.isAfter(latest)) {
            latest = time;
        }
    }

    /** When the loop has to look at the wall clock next, on its own scale. */
    public long nextLook(long now) {
        if (events.isEmpty()) {
            return TimerQueue.NEVER;
        }
        return now + Math.min(nanosBetween(now(), events.first().filedAt), LOOK_INTERVAL);
    }

    /** Activates the timers whose time has come, up to the bound of one turn. */
    public void expire() {
        if (events.isEmpty()) {
            return;
        }
        Instant now = now();
        if (now.plus(TOLERATED_STEP).isBefore(latest)) {
            realign(now);
        }
        noteSeen(now);
        for (int i = 0;
                i < limit && !events.isEmpty() && !events.first().filedAt.isAfter(now);
                i++) {
            fire(events.first(), now);
        }
    }

    private void realign(Instant now) {
        latest = now;
        for (WallEvent event : List.copyOf(events)) {
            if (event.filedAt.isAfter(now)) {
                moveToNextTick(event, now);
            }
        }
    }

    private void fire(WallEvent event, Instant now) {
        long word = event.word();
        boolean replaced = !event.next.equals(event.filedAt); // By an add that is on its way here.
        if (StateWord.isAdded(word) && !replaced) {
            if (!event.markDue(word)) {
                return; // It stays first, for another look.
            }
            active.add(event);
        }
        if (event.schedule instanceof WallSchedule.Aligned) {
            moveToNextTick(event, now);
        } else {
            events.remove(event);
        }
    }

    private void moveToNextTick(WallEvent event, Instant now) {
        events.remove(event);
        event.next = event.schedule.next(now);
        file(event, event.next);
    }

    @Override
    public void forEach(Consumer<CoreEvent> action) {
        events.forEach(action);
    }

    @Override
    public void close() {
        events.clear();
    }
}
