package io.tickloop.core.inbox;

import static java.util.Objects.requireNonNull;

import io.tickloop.core.support.Settings;
import java.util.Arrays;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What other threads have submitted to the loop, and the limit on it. Any thread may submit, and the thread that owns
 * the loop takes out.
 *
 * <p>It has a {@link Lane} for each kind of work, so that no flood stands in the way of another kind: one for watchers
 * and signals, and for each priority in use one for timers and one for tasks and activations.
 *
 * <p>Producers never read how far the loop has got, which would bounce a cache line for each entry. The loop publishes
 * that once a step.
 */
public final class Inbox {
    /** Timers need not wake the loop, so they gather in larger numbers than anything else. */
    private static final int TIMER_CHUNK = 16_384;

    private static final int TASK_CHUNK = 4096;
    private static final int SMALL_CHUNK = 1024;

    /** The value of {@link #notCountedAgainstLimit} before the first run, when nothing is refused. */
    private static final long UNLIMITED = Long.MAX_VALUE / 2;

    /** Changed watchers, and commands: {@link Runnable}s that the loop runs as it takes them in, or drops at close. */
    public final Lane watchers = new Lane(SMALL_CHUNK, new Object());

    /** Changed timers of the default priority. */
    public final Lane timers = new Lane(TIMER_CHUNK, new Object());

    /** Tasks, and manual activations of the default priority. It has the same lock as {@link #timers}. */
    public final Lane tasks = new Lane(TASK_CHUNK, timers.lock);

    public final Tracker tracker = new Tracker(tasks.lock);
    public final AddSequence sequence = new AddSequence(timers);
    public final Alarm alarm;

    private final int limit;

    /** The two lanes of each priority that is in use. Guarded by this object's monitor, and then never changed. */
    private final @Nullable Lanes[] byPriority;

    /** The lanes of all priorities but the default. */
    private volatile Lane[] others = {};

    /** How many of all the offers do not count against the limit: those taken in, and those that the
     * last loop thread has made between its runs. */
    private final AtomicLong notCountedAgainstLimit = new AtomicLong(UNLIMITED);

    /** The thread that ran the loop last. Plain, since a thread only asks whether it is this one. */
    private @Nullable Thread lastLoopThread;

    /** Whether the closing loop has had its last look at the tasks. It is guarded by their lane's lock. */
    private boolean sealed;

    public record Lanes(Lane timers, Lane tasks) {}

    public Inbox(Alarm alarm, Settings settings) {
        this.alarm = alarm;
        limit = settings.submissionLimit;
        byPriority = new Lanes[settings.priorities];
        byPriority[settings.defaultPriority()] = new Lanes(timers, tasks);
    }

    // ---- Any thread.

    public synchronized Lanes open(int priority) {
        if (byPriority[priority] == null) {
            var lanes = new Lanes(new Lane(SMALL_CHUNK, new Object()), new Lane(SMALL_CHUNK, new Object()));
            Lane[] grown = Arrays.copyOf(others, others.length + 2);
            grown[others.length] = lanes.timers();
            grown[others.length + 1] = lanes.tasks();
            others = grown;
            byPriority[priority] = lanes;
        }
        return lanesOf(priority);
    }

    public Lanes lanesOf(int priorityInUse) {
        return requireNonNull(byPriority[priorityInUse]);
    }

    /** Throws if the caller may not submit any more. */
    public void checkLimit() {
        if (offered() - notCountedAgainstLimit.get() >= limit && !isLastLoopThread()) {
            throw new RejectedExecutionException("The loop is " + limit + " submissions behind, which is its limit."
                    + " Try again later, look for a callback that blocks, or raise submissionLimit().");
        }
    }

    /** Offers an entry whose effect other threads can already see, so it never fails. The caller sees to the alarm. */
    public void offerWithoutFail(Object entry, Lane lane) {
        lane.offerOrKeep(entry);
        exemptLastLoopThread();
    }

    /** Submits a task and returns a position just after it, or throws {@link OutOfMemoryError} and changes nothing. */
    public long submit(Runnable task) {
        tasks.flushOverflow();
        tasks.offer(task);
        long after = tasks.offered();
        exemptLastLoopThread();
        alarm.wake();
        return after;
    }

    /** Does the same, and wakes the loop. */
    public void submitWithoutFail(Object entry, Lane lane) {
        offerWithoutFail(entry, lane);
        alarm.wake();
    }

    private void exemptLastLoopThread() {
        if (isLastLoopThread()) {
            notCountedAgainstLimit.incrementAndGet();
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean isLastLoopThread() {
        return lastLoopThread == Thread.currentThread();
    }

    /**
     * For a producer that finds the base closed after it has offered a task. Until the loop {@linkplain #trySeal seals}
     * the lane it is sure to run the task. After that, what is left in the lane will never run.
     *
     * @param before a position after that of the offer, so that a later offer of the same object is not mistaken for it
     * @return whether the task was left, and so has to be refused
     */
    public boolean takeBack(Runnable task, long before) {
        synchronized (tasks.lock) {
            if (!sealed) {
                return false;
            }
        }
        return tasks.erase(task, before);
    }

    /**
     * Shows, under the lock, at least the {@link Tracked} entries that have been submitted and not yet told. It waits
     * at a hole. If it runs out of memory, it can be repeated.
     */
    public void forEachUntracked(Consumer<Object> action) {
        timers.flushOverflow();
        timers.forEachWaiting(timers.offered(), action);
        tasks.forEachWaiting(tasks.offered(), action);
        tracker.forEach(action); // Last, since the loop moves entries there from the lane.
    }

    private long offered() {
        long sum = watchers.offered() + timers.offered() + tasks.offered();
        for (Lane lane : others) {
            sum += lane.offered();
        }
        return sum;
    }

    public long size() {
        long sum = (long) watchers.size() + timers.size() + tasks.size();
        for (Lane lane : others) {
            sum += lane.size();
        }
        return sum;
    }

    // ---- The loop's thread.

    /**
     * Notes the caller as the loop's thread. At the first run the limit begins to hold, for what is submitted from now
     * on.
     */
    public void beginRun() {
        if (!isLastLoopThread()) {
            lastLoopThread = Thread.currentThread();
        }
        if (notCountedAgainstLimit.get() >= UNLIMITED) {
            notCountedAgainstLimit.set(offered());
        }
        publishProgress();
    }

    /** Tells producers how far the loop has got. */
    public void publishProgress() {
        Lane[] more = others;
        // All the lanes that can fill behind a sleeping loop, one for each priority, stay under half the limit.
        int wakingBacklog = limit / (2 + more.length);
        timers.wakeAfter(wakingBacklog);
        long taken = watchers.taken() + timers.taken() + tasks.taken();
        for (Lane lane : more) {
            lane.wakeAfter(wakingBacklog);
            taken += lane.taken();
        }
        for (long known = notCountedAgainstLimit.get(); known < taken; known = notCountedAgainstLimit.get()) {
            notCountedAgainstLimit.compareAndSet(known, taken);
        }
    }

    /** Ends the closing loop's look at the tasks, unless there are more. Their lane then belongs to the producers. */
    public boolean trySeal() {
        synchronized (tasks.lock) {
            sealed = tasks.taken() == tasks.offered();
            return sealed;
        }
    }

    public void close() {
        tracker.flush();
        lastLoopThread = null;
        watchers.clear();
        timers.clear();
        for (Lane lane : others) {
            lane.clear();
        }
    }
}
