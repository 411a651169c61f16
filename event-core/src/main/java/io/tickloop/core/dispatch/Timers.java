package io.tickloop.core.dispatch;

import static java.util.Objects.requireNonNull;

import io.tickloop.Event;
import io.tickloop.core.event.CoreEvent;
import io.tickloop.core.event.Details;
import io.tickloop.core.event.StateWord;
import io.tickloop.core.event.WatcherEvent;
import io.tickloop.core.support.Backoff;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.StepTimer;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the deadlines of one priority in its timer queue, and turns those that have passed into timeouts. To
 * <em>file</em> an event is to give it its entry in that queue. It belongs to the loop's thread.
 *
 * <p>An entry may be filed earlier than its event's true deadline, because postponing does not touch the queue. It is
 * filed again when it comes out.
 */
final class Timers {
    /** Filing again costs far less than a callback, so this is above a batch's default. */
    private static final int REFILES_PER_STEP = 8192;

    /** How soon an I/O timeout is looked at again, if the poll that it needs has run out of memory. */
    private static final long POLL_RETRY = TimeUnit.MILLISECONDS.toNanos(1);

    /** In a queue of this size each step may miss the processor's cache several times, so time bounds them too. */
    private static final int LARGE_QUEUE = 32_768;

    private static final long NOT_EXPIRING = Long.MIN_VALUE;

    private final WorkQueue timeouts;
    private final EventIndex index;
    private final Backoff backoff;
    private final StepTimer step;
    private final int batchLimit;

    private @Nullable TimerQueue<TimerNode> queue;

    /** The time of the expiry that has begun, and how many more timers it may take. */
    private long expiringAt = NOT_EXPIRING;

    private int room;
    private boolean behind;
    private boolean flooded;

    /** How many have timed out since the intake last asked. */
    private int timedOut;

    Timers(
            TimerQueue<TimerNode> queue,
            WorkQueue timeouts,
            EventIndex index,
            Backoff backoff,
            LoopClock clock,
            int batchLimit) {
        this.queue = queue;
        this.timeouts = timeouts;
        this.index = index;
        this.backoff = backoff;
        this.step = new StepTimer(clock);
        this.batchLimit = batchLimit;
    }

    private TimerQueue<TimerNode> queue() {
        return requireNonNull(queue);
    }

    // ---- Filing.

    /** Puts the event in the queue, moves it or takes it out, as its word says. */
    void file(CoreEvent event, long word, long commonDuration) {
        if (StateWord.awaitsDeadline(word)) {
            fileAt(event, StateWord.deadline(word), event.addOrder(), commonDuration);
        } else {
            remove(event);
        }
    }

    void fileAt(CoreEvent event, long deadline, long addOrder, long commonDuration) {
        long time = event instanceof WatcherEvent<?> watcher ? Math.min(deadline, watcher.restsUntil()) : deadline;
        if (time >= StateWord.NEVER && event instanceof WatcherEvent) {
            remove(event);
            return;
        }
        if (time >= StateWord.NEVER) {
            queue().add(event, TimerQueue.NEVER, addOrder); // Only so that a dump finds it.
        } else if (commonDuration == Details.NONE || time != deadline) {
            queue().add(event, time, addOrder);
        } else {
            queue().addCommon(event, time, addOrder, commonDuration);
        }
        event.noteFiledAt(time);
    }

    /** Called before a callback adds a timer. If that is due already, it goes behind those of this turn. */
    void finishExpiryIfDue(long deadline) {
        if (deadline <= expiringAt) {
            finishExpiry();
        }
    }

    void remove(CoreEvent event) {
        if (event.isQueued()) {
            queue().remove(event);
        }
    }

    long nextDeadline() {

        long next = queue().nextDeadline();
        return next >= StateWord.NEVER ? TimerQueue.NEVER : next;
    }

    // ---- Expiry.

    /**
     * Begins the turn's expiry, of one batch at most. Until it is {@linkplain #finishExpiry finished}, the timers that
     * are due count as waiting to run, though they are still in the timer queue.
     */
    void beginExpiry(long now) {
        behind = false;
        flooded = false;
        if (nextDeadline() <= now) {

            expiringAt = now;
            room = batchLimit - timeouts.size();
        }
    }

    boolean isExpiring() {
        return expiringAt != NOT_EXPIRING;
    }

    /** Takes the next timer of the expiry, for the caller to run or {@linkplain #finishExpiryWith give back}. */
    @Nullable
    CoreEvent pollDue() {
        if (!isExpiring() || room <= 0) {
            return null;
        }
        TimerQueue<TimerNode> due = queue();
        return due.prepare(expiringAt) ? (CoreEvent) due.poll(expiringAt) : null;
    }

    /** Whether an event from {@link #pollDue} with this word is a one-shot timer that only has to be claimed. */
    boolean isPlainAndDue(CoreEvent event, long word) {
        return event.details().shared
                && StateWord.isOnlyAdded(word)
                && StateWord.deadline(word) <= expiringAt
                && event.order() == event.addOrder();
    }

    void noteTimedOut() {
        room--;
        timedOut++;
    }

    /** Lets the rest of the due events wait to run, in their order. Those beyond the batch stay in the timer queue. */
    void finishExpiry() {
        if (isExpiring()) {
            finishExpiryWith(pollDue());
        }
    }

    /** Does the same, beginning with an event from {@link #pollDue}. */
    void finishExpiryWith(@Nullable CoreEvent first) {
        long now = expiringAt;
        expiringAt = NOT_EXPIRING;
        if (first != null) {
            expireFrom(first, now);
        }
        behind = nextDeadline() <= now;
        flooded = behind && room <= 0;
    }

    /** In place of an expiry, for a turn in which timers with earlier deadlines may still be in the inbox. */
    void skipExpiry(long now) {
        behind = nextDeadline() <= now;
    }

    private void expireFrom(CoreEvent first, long now) {
        TimerQueue<TimerNode> due = queue();
        boolean large = due.size() >= LARGE_QUEUE;
        int refiles = 0;
        int steps = 0;
        for (CoreEvent event = first; event != null; event = (CoreEvent) due.poll(now)) {
            if (timeOutOrRefile(event, now)) {
                noteTimedOut();
            } else {
                refiles++;
            }
            steps++;
            boolean over = refiles == REFILES_PER_STEP || (large && step.isOver(steps)) || backoff.hasJustFailed();
            if (over || room <= 0 || !hasRoom() || !due.prepare(now)) {
                return;
            }
        }
    }

    /** While memory is short, as many timeouts wait at a time as there is room for. */
    private boolean hasRoom() {
        if (!timeouts.hasRoom() && !backoff.isPausing()) {
            try {
                timeouts.reserve();
            } catch (OutOfMemoryError error) {
                backoff.note(error);
            }
        }
        return timeouts.hasRoom();
    }

    private boolean timeOutOrRefile(CoreEvent event, long now) {
        try {
            return timeOut(event, now);
        } catch (OutOfMemoryError error) {
            index.retryLater(event, error); // It has left the queue, and nothing else holds it.
            return false;
        }
    }

    private boolean timeOut(CoreEvent event, long now) {
        long word = event.word();
        long deadline = StateWord.deadline(word);
        boolean due = StateWord.awaitsDeadline(word) && deadline <= now && event.order() == event.addOrder();
        if (event instanceof WatcherEvent<?> watcher) {
            watcher.endRestBy(now);
            // Readiness that this finds changes the word, and so beats the timeout.
            if (due && !watcher.checkBeforeTimeout(deadline, now)) {
                index.levelOf(event).timers.fileAt(event, now + POLL_RETRY, event.addOrder(), Details.NONE);
                return false;
            }
        }
        if (due && index.timeOut(event, word)) {
            return true;
        }
        index.levelOf(event).timers.file(event, event.word(), Details.NONE);
        return false;
    }

    /** Whether the last expiry left timers that may be due. */
    boolean areBehind() {
        return behind;
    }

    /**
     * How many more timers the loop should take in from other threads. While they come due faster than they run, it is
     * as many as have gone since the last call. The rest stay in the inbox, where they count against its limit.
     */
    int takeIntakeQuota() {
        int quota = flooded ? timedOut : Integer.MAX_VALUE;
        timedOut = 0;
        return quota;
    }

    boolean isFlooded() {
        return flooded;
    }

    void forEach(Consumer<Event> action) {
        queue().forEach(node -> action.accept((Event) node));
    }

    /** Lets go of all entries, which an event that outlives its base would otherwise keep. */
    void close() {
        queue = null;
    }
}
