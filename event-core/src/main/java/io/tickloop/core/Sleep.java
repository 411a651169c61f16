package io.tickloop.core;

import io.tickloop.core.monitor.Monitor;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Pauses;
import io.tickloop.spi.Backend;
import io.tickloop.spi.TimerQueue;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * The first half of a turn: takes in what other threads have submitted, works out how long the loop may wait, and
 * waits. It belongs to the loop's thread, under the lock.
 */
final class Sleep {
    /** A <em>nap</em> is a sleep so short that a cancel need not end it. It lasts this long, or for the tolerance. */
    private static final long SHORTEST_NAP = TimeUnit.MILLISECONDS.toNanos(5);

    /** A cancelled event has to be let go within a second. */
    private static final long LONGEST_NAP = TimeUnit.MILLISECONDS.toNanos(500);

    /** The longest sleep that nobody may be able to end: at a hole, or in place of a wait that has no memory. */
    private static final long BLIND_SLEEP = TimeUnit.MILLISECONDS.toNanos(1);

    private final LoopClock clock;
    private final Lifecycle lifecycle;
    private final LoopLock lock;
    private final Alarm alarm;
    private final Monitor monitor;
    private final Levels levels;
    private final Sources sources;
    private final Backoff backoff;
    private final Batch batch;
    private final long tolerance;
    private final long nap;

    /** With a tolerance: the loop does not wake for a timer before this time. */
    private long quietUntil;

    /** When the last poll began that covered every watch, or the earliest time before there has been one. */
    private long polledAt = 1;

    /** How many the turn has begun with. A later one needs a turn of its own, since it may be a new hook. */
    private long watcherChanges;

    Sleep(Engine engine, Sources sources, Backoff backoff, Batch batch, long tolerance) {
        this.sources = sources;
        this.backoff = backoff;
        this.batch = batch;
        this.tolerance = tolerance;
        clock = engine.clock;
        lifecycle = engine.lifecycle;
        lock = engine.lock;
        alarm = engine.alarm;
        monitor = engine.monitor;
        levels = engine.levels;
        nap = Math.min(Math.max(SHORTEST_NAP, tolerance), LONGEST_NAP);
    }

    void beginTurn() {
        takeIn();
        watcherChanges = levels.watcherChanges();
        applyChanges();
    }

    /**
     * Takes in a bounded amount. Tasks are listed first, so that each finds the changes that its thread made before it.
     */
    private void takeIn() {
        try {
            levels.listSubmitted();
            if (!backoff.isPaused(Backoff.INTAKE)) {
                levels.takeInChanges();
            }
        } catch (OutOfMemoryError full) {
            backoff.note(Backoff.INTAKE, full);
        }
    }

    /** Tells the backend what has changed about the channels. */
    void applyChanges() {
        IoTable io = sources.ioIfAny();
        if (io != null && !backoff.isPaused(Backoff.POLL)) {
            try {
                io.applyChanges();
            } catch (OutOfMemoryError full) {
                backoff.note(Backoff.POLL, full);
            }
        }
    }

    /** Sleeps until the next deadline, or only polls if there is work, and returns the time after that. */
    long await(RunMode mode) {
        long now = clock.read();
        long wakeAt = wakeTime(mode, now);
        monitor.countTurn();
        if (wakeAt > now) {
            now = waitUntil(setAlarm(mode, wakeAt, now), now);
            if (monitor.pending.hasIoTimeouts() && nextDeadline(now) <= now) {
                // A wait that only ended after a deadline proves nothing: it may have returned just before a pause.
                applyChanges();
                poll(0, now);
            }
        } else if (sources.needsPoll() || backoff.isPaused(Backoff.POLL)) {
            now = waitUntil(now, now);
        }
        return now;
    }

    /** Starts the time of the tolerance, if timers are about to run. */
    void beginQuiet(long now) {
        if (tolerance > 0 && nextDeadline(now) <= now) {
            quietUntil = LoopClock.after(now, tolerance);
        }
    }

    /** An I/O event times out only if a poll that began at or after its deadline has found it not ready. */
    long timeoutsDueBy(long now) {
        if (!monitor.pending.hasIoTimeouts()) {
            return now;
        }
        if (sources.hasIoChanges()) {
            applyChanges();
            poll(0, now);
        }
        return sources.needsPoll() || sources.hasIoChanges() ? polledAt : now;
    }

    private long waitUntil(long wakeAt, long now) {
        monitor.beginWait(now);
        poll(wakeAt >= LoopClock.NEVER ? Backend.FOREVER : Math.max(0, wakeAt - now), now);
        alarm.clear();
        long after = clock.read();
        monitor.endWait(after);
        takeIn(); // Timers that were added during the wait, and did not end it, keep their order.
        return after;
    }

    private void poll(long timeout, long now) {
        try {
            if (backoff.isPaused(Backoff.POLL)) {
                lock.unlock();
                Pauses.sleep(BLIND_SLEEP);
                lock.lockOnLoop();
            } else {
                sources.poll(timeout, now);
                polledAt = now;
            }
        } catch (OutOfMemoryError full) {
            backoff.note(Backoff.POLL, full);
        }
    }

    /** Announces the sleep, looks once more at what came too early to see that, and returns when to wake after all. */
    private long setAlarm(RunMode mode, long deadline, long now) {
        // One cancel is a sign of more to come. A nap spares each of them a wake-up, but it is a span of real time.
        boolean napping = levels.takeSawCancel() && clock.isSystemClock();
        long wakeAt = napping ? Math.min(deadline, now + nap) : deadline;
        boolean wasAtHole = levels.isAtHole();
        if (wasAtHole) {
            // Behind it there may be anything, so the producer that fills it has to wake the loop whatever it brings.
            alarm.set(Long.MAX_VALUE, false);
        } else {
            alarm.set(wakeAt >= LoopClock.NEVER ? wakeAt : Math.max(0, wakeAt - tolerance), wakeAt - now <= nap);
        }
        takeIn();
        if (levels.isAtHole() && !wasAtHole) {
            return now;
        }
        // That producer's read of the alarm may overtake its store into the slot, so it cannot be relied on.
        return Math.min(levels.isAtHole() ? Math.min(wakeAt, now + BLIND_SLEEP) : wakeAt, wakeTime(mode, now));
    }

    /** Whether a turn is due for anything but a look at the channels, which a wait does by itself. */
    boolean hasWorkAt(RunMode mode, long now) {
        return nextWork(mode, now) <= now;
    }

    private long wakeTime(RunMode mode, long now) {
        long next = nextWork(mode, now);
        return backoff.isPaused(Backoff.BATCH) ? next : Math.min(next, sources.nextLookAtChannels());
    }

    private long nextWork(RunMode mode, long now) {
        if (mode == RunMode.NON_BLOCKING || lifecycle.isRequested(Lifecycle.BREAK | Lifecycle.CLOSE)) {
            return now;
        }
        if (backoff.isPaused(Backoff.BATCH)) {
            return backoff.retryAt();
        }
        boolean runIsOver = (mode.endsWhenNothingIsPending() || lifecycle.isRequested(Lifecycle.CLOSE_WHEN_IDLE))
                && monitor.pending.keepingRunning() == 0
                && !levels.isAtHole()
                && !backoff.isPaused(Backoff.INTAKE);
        if (runIsOver || hasWork() || lifecycle.isRequested(Lifecycle.EXIT | Lifecycle.DRAIN)) {
            return now;
        }
        return Math.min(Math.max(nextDeadline(now), quietUntil), Math.min(backoff.retryAt(), lifecycle.endOfGrace));
    }

    private boolean hasWork() {
        return levels.isBusy()
                || batch.isPaused()
                || levels.watcherChanges() != watcherChanges
                || (levels.isIntakeBehind() && !backoff.isPaused(Backoff.INTAKE))
                || sources.hasIoChanges()
                || sources.hasIdleHooks();
    }

    private long nextDeadline(long now) {
        WallTimers wallTimers = sources.wallTimersIfAny();
        return Math.min(levels.nextDeadline(), wallTimers == null ? TimerQueue.NEVER : wallTimers.nextLook(now));
    }

    Optional<Duration> timeUntilNextWork() {
        if (!lifecycle.isLoopThread()) {
            levels.takeInAllChanges(false);
        }
        levels.listSubmitted();
        long now = clock.read();
        boolean closesNow = lifecycle.isRequested(Lifecycle.CLOSE_WHEN_IDLE) && levels.nothingPending();
        if (closesNow || levels.firstWaitingPriority() != Integer.MAX_VALUE || sources.hasIdleHooks()) {
            return Optional.of(Duration.ZERO);
        }
        long next = Math.min(nextDeadline(now), Math.min(backoff.retryAt(), lifecycle.endOfGrace));
        if (levels.tasksAndSubmissions() > 0) {
            next = Math.min(next, levels.isAtHole() ? now + BLIND_SLEEP : now);
        }
        return next >= LoopClock.NEVER ? Optional.empty() : Optional.of(Duration.ofNanos(Math.max(0, next - now)));
    }
}
