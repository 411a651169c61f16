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
        fill(offer, lane);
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

    // ---- Timers and events.

    /** Checks the limit for a new timer with a delay, and numbers its add. */
    long admitNew(Lane lane) {
        long position = limit.check(lane);
        return clock.isSystemClock() ? AddSequence.FROM_LANE + lane.numberOffer(position) : sequence.next();
    }

    /** Hands over a timer that has been admitted, or throws {@link OutOfMemoryError} and changes nothing. */
    void offerNew(Timed timer, long flags, long deadline, Lane lane) {
        timer.initialise(Word.withDeadline(flags, deadline));
        offer(timer, lane);
        alarm.wakeBy(deadline, lane);
        confirmAdd(timer);
    }

    /** Offers an entry, or throws {@link OutOfMemoryError} and changes nothing. */
    void offer(Object entry, Lane lane) {
        lane.offer(entry);
        limit.noteOffer(lane);
    }

    /** Does the same, but asks for the entry only once its slot is claimed, so that the loop is sure to find it. */
    void fill(MessagePassingQueue.Supplier<Object> entry, Lane lane) {
        lane.fill(entry, 1);
        limit.noteOffer(lane);
    }

    /**
     * For after another thread's add: throws if the loop has closed as idle without seeing it. See {@link IdleClose}.
     */
    void confirmAdd(Timed timer) {
        if (lifecycle.isRequested(Lifecycle.CLOSE_WHEN_IDLE)) {
            lock.lock();
            lock.unlock();
            if (lifecycle.isClosed() && timer.isDroppedByClose()) {
                throw lifecycle.rejection();
            }
        }
    }

    /**
     * Has the loop's structures follow a change that has been made, and so cannot fail. If the lane cannot grow, the
     * caller does that itself, under the lock.
     */
    void tellLoop(Timed timer, ChangeLanes lanes) {
        if (lifecycle.isClosed()) {
            return;
        }
        if (lifecycle.isLoopThread()) {
            followWithoutFail(timer);
            return;
        }
        try {
            Lane lane = lanes.mine();
            if (timer instanceof EventState event) {
                fill(event, lane);
            } else {
                offer(timer, lane);
            }
            wakeFor(timer, lane);
        } catch (OutOfMemoryError full) {
            followWithoutFail(timer);
            alarm.wake();
        }
    }

    /** It reads the word again: a thread that changed it before the offer may have woken the loop too soon. */
    void wakeFor(Timed timer, Lane lane) {
        long deadline = timer.wakeBy();
        if (deadline == Word.NOT_ADDED) {
            alarm.wakeForCancel(lane);
        } else {
            alarm.wakeBy(deadline, lane);
        }
    }

    /** Only if there is no memory even to note the change for later does it wait for some. */
    void followWithoutFail(Timed timer) {
        while (!tryFollow(timer)) {
            Pauses.sleep(PAUSE_FOR_MEMORY);
        }
    }

    private boolean tryFollow(Timed timer) {
        lock.lock();
        try {

            levels.followOrRetry(timer);
            return true;
        } catch (OutOfMemoryError full) {
            return false;
        } finally {
            lock.unlock();
        }
    }
}
