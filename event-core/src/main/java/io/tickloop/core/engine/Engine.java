package io.tickloop.core.engine;

import static java.util.Objects.requireNonNull;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.Statistics;
import io.tickloop.core.monitor.EventKind;
import io.tickloop.core.monitor.Monitor;
import io.tickloop.core.monitor.Snapshot;
import io.tickloop.core.support.Errors;
import io.tickloop.core.support.LoopClock;
import io.tickloop.spi.Backend;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** What the events of one base point to. Any thread may use it, except for {@link #loopSide}. */
public final class Engine {
    public final EventBase base;
    public final String name;
    public final LoopClock clock;
    public final Lifecycle lifecycle;
    public final Alarm alarm;
    public final Inbox inbox;
    final AddSequence sequence;
    final Details plainTimer;
    public final Errors errors;
    public final Monitor monitor;

    private final int priorities;
    private final boolean addsUseCachedTime;
    private final LoopSide loopSide;

    public Engine(EventBase base, String name, Settings settings, Backend backend, TimerQueue<TimerNode> queue) {
        this.base = base;
        this.name = name;
        priorities = settings.priorities;
        addsUseCachedTime = settings.cachedTime;
        clock = new LoopClock(settings.clock);
        lifecycle = new Lifecycle(name);
        alarm = new Alarm(backend);
        inbox = new Inbox(alarm, settings.submissionLimit);
        sequence = new AddSequence(inbox);
        plainTimer = Details.shared(this, Details.NONE);
        errors = new Errors(name, settings.errorHandler);
        monitor = new Monitor(name, clock, settings.stallListener != null);
        loopSide = LoopSide.of(this, settings, queue);
    }

    /** The one way to what belongs to the loop's thread. */
    public LoopSide loopSide() {
        return loopSide;
    }

    public int priorities() {
        return priorities;
    }

    int defaultPriority() {
        return priorities / 2;
    }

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

    public long now() {
        return lifecycle.isLoopThread() ? loopSide.dispatcher().cachedTime() : clock.read();
    }

    public Event schedule(long delay, TimeUnit unit, Runnable task) {
        var timer = new TaskEvent(this, requireNonNull(task, "task"));
        long deadline = deadlineAfter(unit.toNanos(delay));
        checkTaskAccepted();
        if (lifecycle.isLoopThread()) {
            timer.applyAdd(deadline, Details.NONE, null);
        } else {
            timer.armNew(deadline);
            timer.stamp(sequence.nextBeforeOffer());
            inbox.submit(timer, 0);
        }
        return timer;
    }

    public void execute(Runnable task) {
        requireNonNull(task, "task");
        checkTaskAccepted();
        if (lifecycle.isLoopThread()) {
            if (loopSide.lobby().holdsInherited()) {
                loopSide.lobby().addOwn(task);
            } else {
                loopSide.active().addTask(task);
            }
            return;
        }
        var submitted = new SubmittedTask(task);
        inbox.submit(submitted);
        if (lifecycle.isClosed() && submitted.take() != null) {
            throw lifecycle.rejection();
        }
    }

    public void checkTaskAccepted() {
        if (lifecycle.isClosed()) {
            throw lifecycle.rejection();
        }
        if (!lifecycle.isLoopThread()) {
            inbox.checkRoom();
        }
    }

    public Statistics statistics() {
        VarHandle.acquireFence(); // The counters are plain fields, and a caller who polls must not get old reads again.
        PendingCounts counts = loopSide.counts();
        return new Snapshot(
                counts.pending(EventKind.TIMER),
                counts.pending(EventKind.IO),
                counts.pending(EventKind.SIGNAL),
                counts.pending(EventKind.HOOK),
                (long) inbox.size()
                        + loopSide.lobby().size()
                        + loopSide.active().size(),
                monitor.turns,
                alarm.wakeUps(),
                monitor.callbacks,
                Duration.ofNanos(monitor.busy.total(clock)),
                Duration.ofNanos(monitor.idle.total(clock)),
                monitor.timeouts,
                Duration.ofNanos(monitor.totalLateness),
                Duration.ofNanos(monitor.maxLateness));
    }
}
