package io.tickloop.bench.timers;

import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;

/**
 * A contender's timers. Delays are in nanoseconds. A process measures one subclass, so the calls are inlined.
 *
 * @param <H> the handle of a timer
 */
public abstract class Scheduler<H> implements AutoCloseable {
    /** What a scheduler promises about the order of firing. */
    enum Order {
        BY_DEADLINE,
        NONE
    }

    /** Where its timers are best used from, if the user has the choice. */
    enum Home {
        LOOP_THREAD,
        ANY_THREAD
    }

    private final Order order;
    private final Home home;

    Scheduler(Order order, Home home) {
        this.order = order;
        this.home = home;
    }

    /** Adds a timer, or throws {@link RejectedExecutionException}. */
    abstract H trySchedule(Task task, long delay);

    /** Submits a task to run as soon as it can, or throws {@link RejectedExecutionException}. */
    void tryExecute(Task task) {
        trySchedule(task, 0);
    }

    // These two spell out their retries, so that no measured call depends on a lambda being optimised away.
    final H schedule(Task task, long delay) {
        for (int refusals = 0; true; refusals++) {
            try {
                return trySchedule(task, delay);
            } catch (RejectedExecutionException refusal) {
                Backoff.after(refusal, refusals);
            }
        }
    }

    final void execute(Task task) {
        for (int refusals = 0; true; refusals++) {
            try {
                tryExecute(task);
                return;
            } catch (RejectedExecutionException refusal) {
                Backoff.after(refusal, refusals);
            }
        }
    }

    /** Returns whether the timer was pending. */
    abstract boolean cancel(H timer);

    /** Gives a timer a new delay in the cheapest way there is, and returns whether it was pending. */
    boolean reset(List<H> timers, int index, Task task, long delay) {
        return replace(timers, index, task, delay);
    }

    /** Cancels a timer, puts a new one in its place, and returns whether it was pending. */
    final boolean replace(List<H> timers, int index, Task task, long delay) {
        boolean wasPending = cancel(timers.get(index));
        timers.set(index, schedule(task, delay));
        return wasPending;
    }

    /** Returns how many were pending. */
    final long cancelAll(List<H> timers) {
        long pending = 0;
        for (H timer : timers) {
            pending += cancel(timer) ? 1 : 0;
        }
        return pending;
    }

    final boolean firesInOrder() {
        return order == Order.BY_DEADLINE;
    }

    /** Runs work to its end: from callbacks if there is a loop, otherwise on this thread. */
    final void runAtHome(Batches batches) {
        if (home == Home.LOOP_THREAD) {
            new Pump<>(this, batches).runToEnd();
            return;
        }
        while (batches.runNext()) {
            sleepUntil(System.nanoTime() + batches.pause());
        }
    }

    /** Waits until the scheduler's thread has dealt with all that this thread has submitted. */
    final void drain() {
        Countdown marker = new Countdown(1);
        schedule(marker, 0);
        marker.await();
    }

    /** Does what {@link #drain} does from within {@link #runAtHome}, where a loop has nothing left to take in. */
    final void drainAtHome() {
        if (home == Home.ANY_THREAD) {
            drain();
        }
    }

    static void sleepUntil(long time) {
        for (long left = time - System.nanoTime(); left > 0; left = time - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    @Override
    public abstract void close();
}
