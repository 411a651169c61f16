package io.tickloop.core;

import static io.tickloop.core.Lifecycle.BREAK;
import static io.tickloop.core.Lifecycle.CLOSE;
import static io.tickloop.core.Lifecycle.DRAIN;
import static io.tickloop.core.Lifecycle.EXIT;

import io.tickloop.EventBase;
import io.tickloop.RunResult;
import io.tickloop.spi.Backend;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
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

    // For any thread.
    final EventBase base;
    final String name;
    final OpenBackend backend;
    final LoopClock clock;
    final Lifecycle lifecycle;
    final Alarm alarm;
    final Inbox inbox;
    final Stamps stamps;
    final Details plainTimer;

    /** Completes when the loop has granted {@link Lifecycle#DRAIN}, or has closed. */
    final CompletableFuture<Void> drained = new CompletableFuture<>();

    // For the thread that owns the loop.
    final ActiveQueues active;
    final Census census = new Census();
    final Errors errors;
    final IoTable io;
    final Timers timers;
    final WallTimers wallTimers;
    final EventIndex index;
    final Lobby lobby;
    final Intake intake;
    final Monitor monitor;
    final Dispatcher dispatcher;
    final Hooks hooks;

    private final int batchLimit;
    private final boolean addsUseCachedTime;

    /** Whether the loop is running the last tasks of an exit. */
    private boolean exiting;

    Loop(EventBase base, String name, Settings settings, OpenBackend backend, TimerQueue<TimerNode> queue) {
        this.base = base;
        this.name = name;
        this.backend = backend;
        batchLimit = settings.batchLimit;
        addsUseCachedTime = settings.cachedTime;
        clock = new LoopClock(settings.clock);
        lifecycle = new Lifecycle(name);
        alarm = new Alarm(backend.backend());
        inbox = new Inbox(alarm, settings.submissionLimit);
        stamps = new Stamps(inbox);
        active = new ActiveQueues(settings.priorities, batchLimit);
        plainTimer = Details.shared(this, Details.NONE);
        errors = new Errors(name, settings.errorHandler);
        io = new IoTable(this, backend);
        timers = new Timers(queue, clock, stamps, active, io, batchLimit);
        wallTimers = new WallTimers(settings.wallClock, active, batchLimit);
        index = new EventIndex(timers, active, census);
        lobby = new Lobby(active, batchLimit);
        intake = new Intake(inbox, lobby, index, timers, batchLimit);
        monitor = new Monitor(name, clock, settings.stallListener != null);
        dispatcher = new Dispatcher(this, settings);
        hooks = new Hooks(dispatcher, index, active);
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
                && !(mode.endsWhenNothingIsPending() && census.keepingRunning() == 0)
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
        return census.keepingRunning() == 0 && active.tasks() == 0 && intake.isEmpty();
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

    /** Throws unless the caller may add or activate. */
    void checkAccepting() {
        lifecycle.checkOpen();
        if (!lifecycle.isLoopThread()) {
            inbox.checkRoom();
        }
    }

    long deadlineAfter(long delay) {
        return LoopClock.after(timeForAdds(), delay);
    }

    long timeUntil(long deadline) {
        return Math.max(0, deadline - timeForAdds());
    }

    private long timeForAdds() {
        return addsUseCachedTime ? now() : clock.read();
    }

    long now() {
        return lifecycle.isLoopThread() ? dispatcher.cachedTime() : clock.read();
    }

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
