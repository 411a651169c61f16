package io.tickloop.core;

import static io.tickloop.core.engine.Lifecycle.BREAK;
import static io.tickloop.core.engine.Lifecycle.CLOSE;
import static io.tickloop.core.engine.Lifecycle.DRAIN;
import static io.tickloop.core.engine.Lifecycle.EXIT;

import io.tickloop.RunResult;
import io.tickloop.core.engine.ActiveQueues;
import io.tickloop.core.engine.Alarm;
import io.tickloop.core.engine.Dispatcher;
import io.tickloop.core.engine.Engine;
import io.tickloop.core.engine.Intake;
import io.tickloop.core.engine.Lifecycle;
import io.tickloop.core.engine.Lobby;
import io.tickloop.core.engine.LoopSide;
import io.tickloop.core.engine.PendingCounts;
import io.tickloop.core.engine.Settings;
import io.tickloop.core.engine.Source;
import io.tickloop.core.engine.Timers;
import io.tickloop.core.io.IoTable;
import io.tickloop.core.monitor.Monitor;
import io.tickloop.core.provider.OpenBackend;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.watchers.Hooks;
import io.tickloop.core.watchers.Signals;
import io.tickloop.core.watchers.WallTimers;
import io.tickloop.spi.Backend;
import io.tickloop.spi.TimerQueue;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The parts of one base, and the turn that drives them. {@link Runner} decides on which thread. */
final class Loop {
    /** How long a run goes on. */
    enum Mode {
        UNTIL_NOTHING_PENDING,
        UNTIL_STOPPED,
        /** Like {@link #UNTIL_STOPPED}, on a thread of its own that nobody else has reason to interrupt. */
        STARTED,
        ONCE,
        /** Always makes its turn, or whoever embeds the loop could never get a due daemon to run. */
        NON_BLOCKING;

        boolean isSingleStep() {
            return this == ONCE || this == NON_BLOCKING;
        }

        boolean endsWhenNothingIsPending() {
            return this == UNTIL_NOTHING_PENDING || this == ONCE;
        }
    }

    /** Completes when the loop has granted {@link Lifecycle#DRAIN}, or has closed. */
    final CompletableFuture<Void> drained = new CompletableFuture<>();

    final Engine engine;
    final IoTable io;
    final WallTimers wallTimers;
    final Hooks hooks;

    /** Watchers come first, so that a million timers do not crowd them out of a dump. */
    final List<Source> sources;

    private final LoopClock clock;
    private final Lifecycle lifecycle;
    private final Alarm alarm;
    private final Monitor monitor;
    private final ActiveQueues active;
    private final PendingCounts counts;
    private final Timers timers;
    private final Lobby lobby;
    private final Intake intake;
    private final Dispatcher dispatcher;
    private final int batchLimit;

    /** Whether the loop is running the last tasks of an exit. */
    private boolean exiting;

    Loop(Engine engine, Settings settings, OpenBackend backend) {
        this.engine = engine;
        batchLimit = settings.batchLimit;
        clock = engine.clock;
        lifecycle = engine.lifecycle;
        alarm = engine.alarm;
        monitor = engine.monitor;
        LoopSide side = engine.loopSide();
        active = side.active();
        counts = side.counts();
        timers = side.timers();
        lobby = side.lobby();
        intake = side.intake();
        dispatcher = side.dispatcher();
        io = new IoTable(engine, backend);
        wallTimers = new WallTimers(settings.wallClock, active, batchLimit);
        hooks = new Hooks(dispatcher, side.index(), active);
        sources = List.of(Signals.sourceOf(engine), hooks, wallTimers, io, active, timers);
    }

    // ---- The loop's thread.

    RunResult run(Mode mode) {
        dispatcher.clearInterrupts(mode == Mode.STARTED);
        intake.takeAll();
        int callbacks = 0;
        while (true) {
            RunResult stop = stopAtOnce(mode);
            if (stop != null) {
                return stop;
            }

            // 1. Take in what other threads submitted.
            intake.takeSome();
            io.applyChanges();
            if (mode.endsWhenNothingIsPending() && nothingPending()) {
                return lifecycle.isRequested(EXIT) ? exit() : RunResult.NOTHING_PENDING;
            }

            // 2. Wait, which activates the channels that are ready.
            hooks.runPrepare();
            io.applyChanges();
            long now = await(mode);

            // 3. Activate what is due.
            activateDue(now);
            hooks.runCheck();

            // 4. Run one batch.
            callbacks += dispatcher.runBatch(now, mode.isSingleStep() ? batchLimit - callbacks : batchLimit);

            stop = stopAfterBatch(mode, callbacks);
            if (stop != null) {
                return stop;
            }
        }
    }

    /** Sleeps until the next deadline, or only polls if there is work, and returns the time after that. */
    private long await(Mode mode) {
        long now = clock.read();
        long wakeAt = wakeTime(mode, now);
        monitor.countTurn();
        if (wakeAt > now) {
            wakeAt = setAlarm(mode, wakeAt, now);
        } else if (!io.needsPoll()) {
            return now;
        }
        monitor.beginWait(now);
        io.poll(wakeAt == TimerQueue.NEVER ? Backend.FOREVER : Math.max(0, wakeAt - now), now);
        alarm.clear();
        now = clock.read();
        monitor.endWait(now);
        return now;
    }

    private long wakeTime(Mode mode, long now) {
        boolean maySleep = mode != Mode.NON_BLOCKING
                && !(mode.endsWhenNothingIsPending() && counts.keepingRunning() == 0)
                && !io.hasChanges()
                && !lifecycle.isRequested(EXIT | BREAK | DRAIN | CLOSE);
        return maySleep ? nextWork(now) : now;
    }

    /** Announces the sleep, looks once more at what came too early to see that, and returns when to wake after all. */
    private long setAlarm(Mode mode, long deadline, long now) {
        // One cancel is a sign of more to come. A nap spares each of them a wake-up, but it is a span of real time.
        boolean nap = intake.takeSawCancel() && clock.isSystemClock();
        long wakeAt = nap ? Math.min(deadline, now + Alarm.NAP) : deadline;
        alarm.set(wakeAt, now);
        intake.takeSome();
        // A watcher needs the steps of a turn that have just gone by.
        return intake.sawWatcher() ? now : Math.min(wakeAt, wakeTime(mode, now));
    }

    /** When there is next something to do that the loop can foresee, or {@link TimerQueue#NEVER}. */
    long nextWork(long now) {
        if (active.size() > 0 || intake.isBehind() || hooks.hasIdle()) {
            return now;
        }
        return Math.min(timers.nextDeadline(), wallTimers.nextLook(now));
    }

    private void activateDue(long now) {
        // Timers that were added during the wait, and did not end it, keep their order with the rest.
        intake.takeSome();
        timers.expire(now);
        wallTimers.expire();
        hooks.activateIdle();
    }

    private boolean nothingPending() {
        return counts.keepingRunning() == 0 && active.tasks() == 0 && intake.isEmpty();
    }

    private @Nullable RunResult stopAtOnce(Mode mode) {
        if (lifecycle.isRequested(CLOSE)) {
            return RunResult.CLOSED;
        }
        if (lifecycle.isRequested(BREAK)) {
            lifecycle.withdraw(BREAK | EXIT);
            return RunResult.BROKEN;
        }
        if (Thread.currentThread().isInterrupted()) {
            if (mode != Mode.STARTED) {
                return RunResult.INTERRUPTED;
            }
            Thread.interrupted();
        }
        return null;
    }

    private @Nullable RunResult stopAfterBatch(Mode mode, int callbacks) {
        if (lifecycle.isRequested(BREAK | CLOSE)) {
            return stopAtOnce(mode);
        }
        if (lifecycle.isRequested(DRAIN)) {
            lifecycle.withdraw(DRAIN);
            runSubmittedTasks();
            drained.complete(null);
        }
        if (lifecycle.isRequested(EXIT)) {
            return exit();
        }
        boolean done =
                switch (mode) {
                    case ONCE -> callbacks > 0 && active.size() == 0;
                    case NON_BLOCKING -> active.size() == 0 && (callbacks > 0 || !timers.areBehind());
                    case UNTIL_NOTHING_PENDING, UNTIL_STOPPED, STARTED -> false;
                };
        if (done || (mode.isSingleStep() && (callbacks >= batchLimit || dispatcher.spentItsBudget()))) {
            return nothingPending() ? RunResult.NOTHING_PENDING : RunResult.MORE_PENDING;
        }
        return null;
    }

    private RunResult exit() {
        lifecycle.withdraw(EXIT); // First, so that the tasks of an exit that this merges with are among those run.
        exiting = true;
        runSubmittedTasks();
        exiting = false;
        lifecycle.withdraw(BREAK); // The run is ending anyway, and the next must not be the one that stops.
        return RunResult.EXITED;
    }

    private void runSubmittedTasks() {
        intake.takeAll();
        lobby.admitAll();
        dispatcher.runAll(active.removeTasks());
    }

    // ---- Any thread.

    void requestExit() {
        if (!(lifecycle.isLoopThread() && exiting)) {
            request(EXIT);
        }
    }

    void request(int request) {
        lifecycle.request(request);
        alarm.wake();
    }
}
