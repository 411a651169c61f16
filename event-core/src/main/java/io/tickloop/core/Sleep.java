package io.tickloop.core;

import io.tickloop.core.dispatch.Dispatch;
import io.tickloop.core.dispatch.Intake;
import io.tickloop.core.inbox.Alarm;
import io.tickloop.core.inbox.Lifecycle;
import io.tickloop.core.monitor.Monitor;
import io.tickloop.core.monitor.PendingCounts;
import io.tickloop.core.support.LoopClock;
import io.tickloop.spi.Backend;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The second step of a turn: works out how long the loop may wait, and waits. It belongs to the loop's thread. */
final class Sleep {
    /** A <em>nap</em> is a sleep so short that a cancel need not end it. It lasts this long, or for the tolerance. */
    private static final long SHORTEST_NAP = TimeUnit.MILLISECONDS.toNanos(5);

    /** A cancelled event has to be let go within a second. */
    private static final long LONGEST_NAP = TimeUnit.MILLISECONDS.toNanos(500);

    /** What an embedding loop is told while a producer is in mid-offer, since that producer cannot wake it. */
    private static final long HOLE_RETRY = TimeUnit.MILLISECONDS.toNanos(1);

    private final LoopClock clock;
    private final Lifecycle lifecycle;
    private final Alarm alarm;
    private final Monitor monitor;
    private final PendingCounts counts;
    private final Dispatch dispatch;
    private final Intake intake;
    private final Sources sources;
    private final long tolerance;
    private final long nap;

    /** With a tolerance: the loop does not wake for a timer before this time. */
    private long quietUntil;

    Sleep(
            LoopClock clock,
            Lifecycle lifecycle,
            Alarm alarm,
            Monitor monitor,
            Dispatch dispatch,
            Sources sources,
            long tolerance) {
        this.clock = clock;
        this.lifecycle = lifecycle;
        this.alarm = alarm;
        this.monitor = monitor;
        this.counts = monitor.pending;
        this.dispatch = dispatch;
        this.intake = dispatch.intake;
        this.sources = sources;
        this.tolerance = tolerance;
        this.nap = Math.min(Math.max(SHORTEST_NAP, tolerance), LONGEST_NAP);
    }

    /** Sleeps until the next deadline, or only polls if there is work, and returns the time after that. */
    long await(RunMode mode) {
        long now = clock.read();
        long wakeAt = wakeTime(mode, now);
        monitor.countTurn();
        if (wakeAt > now || sources.io.needsPoll()) {
            now = poll(wakeAt > now ? setAlarm(mode, wakeAt, now) : now, now);
        }
        if (tolerance > 0 && nextDeadline(now) <= now) {
            quietUntil = LoopClock.after(now, tolerance);
        }
        return now;
    }

    private long poll(long wakeAt, long now) {
        monitor.beginWait(now);
        sources.io.poll(wakeAt >= LoopClock.NEVER ? Backend.FOREVER : Math.max(0, wakeAt - now), now);
        alarm.clear();
        long after = clock.read();
        monitor.endWait(after);
        return after;
    }

    /** Announces the sleep, looks once more at what came too early to see that, and returns when to wake after all. */
    private long setAlarm(RunMode mode, long deadline, long now) {
        // One cancel is a sign of more to come. A nap spares each of them a wake-up, but it is a span of real time.
        boolean napping = intake.takeSawCancel() && clock.isSystemClock();
        long wakeAt = napping ? Math.min(deadline, now + nap) : deadline;

        // Behind a hole there may be anything, so the producer that fills it has to wake the loop whatever it brings.
        boolean wakeForAnything = intake.isBlocked();
        if (wakeForAnything) {
            alarm.set(Long.MAX_VALUE, false);
        } else {
            alarm.set(wakeAt >= LoopClock.NEVER ? wakeAt : Math.max(0, wakeAt - tolerance), wakeAt - now <= nap);
        }

        intake.takeSome();
        // A watcher needs the steps of a turn that have just gone by.
        boolean turnAgain = intake.sawWatcher() || (intake.isBlocked() && !wakeForAnything);
        return turnAgain ? now : Math.min(wakeAt, wakeTime(mode, now));
    }

    private long wakeTime(RunMode mode, long now) {
        boolean runIsOver = mode.endsWhenNothingIsPending()
                && counts.keepingRunning() == 0
                && !intake.isBlocked()
                && !dispatch.backoff.isPausing();
        if (hasWork()
                || runIsOver
                || mode == RunMode.NON_BLOCKING
                || sources.io.hasChanges()
                || lifecycle.isRequested(Lifecycle.EXIT | Lifecycle.BREAK | Lifecycle.DRAIN | Lifecycle.CLOSE)) {
            return now;
        }
        long upkeep = Math.min(dispatch.backoff.retryAt(), sources.io.nextLook());
        return Math.min(Math.max(nextDeadline(now), quietUntil), upkeep);
    }

    private boolean hasWork() {
        return dispatch.levels.waiting() > 0
                || dispatch.batch.isPaused()
                || intake.isBehind()
                || dispatch.levels.areTimersBehind()
                || sources.hooks.hasIdle();
    }

    private long nextDeadline(long now) {
        return Math.min(dispatch.levels.nextDeadline(), sources.wallTimers.nextLook(now));
    }

    Optional<Duration> timeUntilNextWork() {
        long now = clock.read();
        if (dispatch.levels.waiting() > 0 || sources.hooks.hasIdle() || intake.hasNext()) {
            return Optional.of(Duration.ZERO);
        }
        long retry = Math.min(dispatch.backoff.retryAt(), intake.isEmpty() ? LoopClock.NEVER : now + HOLE_RETRY);
        long next = Math.min(nextDeadline(now), retry);
        return next >= LoopClock.NEVER ? Optional.empty() : Optional.of(Duration.ofNanos(Math.max(0, next - now)));
    }
}
