package io.tickloop.core;

import io.tickloop.EventBase;
import io.tickloop.core.monitor.Monitor;
import io.tickloop.core.monitor.PendingCounts;
import io.tickloop.core.support.Errors;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Padded;
import io.tickloop.core.support.Pauses;
import io.tickloop.core.support.Settings;
import io.tickloop.spi.Backend;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jctools.queues.MessagePassingQueue;
import org.jspecify.annotations.Nullable;

/**
 * The parts of one base, and the ways from other threads to its loop. Any thread may use it. Nothing here changes, so
 * producers keep it in their caches.
 */
final class Engine extends Padded {
    private static final long PAUSE_FOR_MEMORY = TimeUnit.MILLISECONDS.toNanos(1);

    final EventBase base;
    final String name;
    final int priorities;
    final LoopClock clock;
    final Errors errors;
    final Lifecycle lifecycle;
    final Alarm alarm;
    final SubmissionLimit limit;
    final AddSequence sequence = new AddSequence();
    final Options plainTimer;

    final LoopLock lock;
    final Monitor monitor;
    final PendingCounts counts;
    final Levels levels;
    final Dispatcher dispatcher;

    private final boolean addsUseCachedTime;

    Engine(
            EventBase base,
            String name,
            Settings settings,
            Backend backend,
            Supplier<? extends TimerQueue<TimerNode>> timerQueues) {
        this.base = base;
        this.name = name;
        priorities = settings.priorities;
        addsUseCachedTime = settings.cachedTime;
        clock = new LoopClock(settings.clock);
        errors = new Errors(name, settings.errorHandler);
        lifecycle = new Lifecycle(name);
        alarm = new Alarm(backend);
        limit = new SubmissionLimit(this, settings);
        lock = new LoopLock(lifecycle);
        monitor = new Monitor(name, clock, settings);
        counts = monitor.pending;
        levels = new Levels(this, settings, timerQueues);
        dispatcher = new Dispatcher(this);
        plainTimer = Options.shared(this, Options.NONE);
    }

    // ---- Time.

    long now() {
        return lifecycle.isLoopThread() ? dispatcher.cachedTime() : clock.read();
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

    // ---- Tasks. The callers have made sure of the stack.

    /** Submits a task that is sure to run unless this throws. */
    void execute(Runnable task, boolean limited) {
        lifecycle.checkTaskAccepted();
        if (lifecycle.isLoopThread()) {
            addOwnTask(task, false);
            return;
        }
        Lane lane = levels.standard.taskLane;
        if (limited) {
            limit.check(lane);
        }
        var offer = new OfferUnlessClosed(lifecycle, task);
        lane.fill(offer, 1);
        limit.noteOffer(lane);
        alarm.wake();
        if (offer.refused) {
            throw lifecycle.rejection();
        }
    }

    /**
     * Fills a slot that has been claimed. The close sets its flag and then runs all slots that have been claimed, so a
     * task that finds the flag clear at this point is among them.
     */
    private static final class OfferUnlessClosed implements MessagePassingQueue.Supplier<Object> {
        private final Lifecycle lifecycle;
        private final Runnable task;
        private boolean refused;

        OfferUnlessClosed(Lifecycle lifecycle, Runnable task) {
            this.lifecycle = lifecycle;
            this.task = task;
        }

        @Override
        public Object get() {
            refused = lifecycle.isClosed();
            return refused ? Fifo.ERASED : task;
        }
    }

    /** Submits an executor's task, behind those of all threads. The caller looks for a close afterwards. */
    void executeInOrder(Object task) {
        if (lifecycle.isLoopThread()) {
            addOwnTask(task, true);
            return;
        }
        Lane lane = levels.standard.taskLane;
        limit.check(lane);
        offer(task, lane);
        alarm.wake();
    }

    private void addOwnTask(Object task, boolean behindAll) {
        lock.lockOnLoop();
        try {
            if (behindAll) {
                levels.standard.listSubmittedInOrder();
            }
            levels.standard.addOwn(task);
        } finally {
            lock.unlock();
        }
    }

    /** Asks the loop for one of {@link Lifecycle}'s requests. */
    void request(int request) {
        lifecycle.request(request);
        alarm.wake();
    }

    // ---- Timers and events. The callers see to the alarm.

    /** Checks the limit for a new timer with a delay, and numbers its add. */
    long admitNew(Lane lane) {
        long position = limit.check(lane);
        return clock.isSystemClock() ? AddSequence.FROM_LANE + lane.numberOffer(position) : sequence.next();
    }

    /** Offers an entry, or throws {@link OutOfMemoryError} and changes nothing. */
    void offer(Object entry, Lane lane) {
        lane.offer(entry);
        limit.noteOffer(lane);
    }

    /** For after another thread's add: throws if the loop has closed as idle without seeing it. See {@link IdleClose}. */
    void confirmAdd(Timed timer) {
        if (lifecycle.isRequested(Lifecycle.CLOSE_WHEN_IDLE)) {
            lock.lock();
            lock.unlock();
            if (lifecycle.isClosed() && timer.isDroppedByClose()) {
                throw lifecycle.rejection();
            }
        }
    }

    /** Offers an event that the caller has marked as submitted and is about to change, or else throws. */
    void offerAhead(EventState event, Lane lane) {
        try {
            offer(event, lane);
        } catch (OutOfMemoryError full) {
            takeInAsGuest(event); // Other threads may have relied on the mark.
            throw full;
        }
    }

    /**
     * Tells the loop of a change that has been made. Returns the lane, or null if it had no room and was not needed.
     */
    @Nullable
    Lane offerWithoutFail(Timed timer, ChangeLanes lanes) {
        try {
            Lane lane = lanes.mine();
            offer(timer, lane);
            return lane;
        } catch (OutOfMemoryError full) {
            takeInAsGuest(timer);
            return null;
        }
    }

    private void takeInAsGuest(Timed timer) {
        applyWithoutFail(timer, true);
        alarm.wake();
    }

    /** Has the loop's structures follow a change that has been made. */
    void followWithoutFail(Timed timer) {
        applyWithoutFail(timer, false);
    }

    /** Only if there is no memory even to note the change for later does it wait for some. */
    private void applyWithoutFail(Timed timer, boolean forLane) {
        while (!tryApply(timer, forLane)) {
            Pauses.sleep(PAUSE_FOR_MEMORY);
        }
    }

    private boolean tryApply(Timed timer, boolean forLane) {
        lock.lock();
        try {
            if (forLane) {
                timer.leaveLane();
            }
            levels.followOrRetry(timer);
            return true;
        } catch (OutOfMemoryError full) {
            return false;
        } finally {
            lock.unlock();
        }
    }
}
