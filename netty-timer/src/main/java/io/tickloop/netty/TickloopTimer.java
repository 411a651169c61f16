package io.tickloop.netty;

import static java.util.Objects.requireNonNull;

import io.netty.util.Timeout;
import io.netty.util.Timer;
import io.netty.util.TimerTask;
import io.tickloop.CloseHook;
import io.tickloop.EventBase;
import io.tickloop.MonotonicClock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A timer to give a library in place of its {@code HashedWheelTimer}, with Netty 4.1 or 4.2. It has no tick: timeouts
 * fire in order of deadline, never early, and an idle timer does not wake its thread. Every method works from any
 * thread.
 *
 * <p>Unless it is given an executor, tasks run on the loop's thread, so they should not block. What they throw goes to
 * the base's {@link io.tickloop.ErrorHandler}. With Netty 4.2, {@code TimerTask.cancelled} runs on the loop's thread,
 * once for each {@link Timeout#cancel} that returns true before the base closes.
 */
public final class TickloopTimer implements Timer {
    // An add reads `stopped` under the monitor of its page; a stop sets `stopped` and then visits each page. So either
    // the add throws, or the stop finds the timeout. The loop reads `stopped` before each task, and a timeout stays in
    // its page until its task returns, so a stop finds a task that runs.

    final Executor taskExecutor;
    final PendingLimit limit;

    /** Null on a base of the user's. */
    final @Nullable LongTimeouts longTimeouts;

    private final EventBase base;
    private final TimeoutRegistry registry = new TimeoutRegistry(this);
    private final Object stopLock = new Object();
    private final CloseHook closeHook;
    private volatile boolean stopped;

    /** What was pending at the stop or the close, until {@link #stop} hands it out. Guarded by {@link #stopLock}. */
    private final ArrayList<Timeout> unprocessed = new ArrayList<>(0);

    /** Opens and starts a base of its own, whose thread keeps the JVM alive until {@link #stop}. */
    public TickloopTimer() {
        this(0, Runnable::run);
    }

    /**
     * Opens and starts a base of its own, with the last two options of {@code HashedWheelTimer}.
     *
     * @param maxPendingTimeouts past this many, {@link #newTimeout} throws; zero or less for no limit
     * @param taskExecutor where tasks run, or {@code Runnable::run} for the loop's thread. It must not block in {@code
     *     execute}, and is never shut down. If it refuses a task, the error handler is told. An {@link
     *     InterruptedException} from one of its threads is reported as the cause of an {@code ExecutionException}.
     */
    public TickloopTimer(long maxPendingTimeouts, Executor taskExecutor) {
        // The executor is checked first, so that a bad call leaves no thread behind.
        this(
                requireNonNull(taskExecutor, "taskExecutor"),
                maxPendingTimeouts,
                EventBase.create().start(),
                System::nanoTime);
    }

    /**
     * Uses a base that the caller runs and closes. Closing it stops this timer.
     *
     * @param base where the tasks run
     * @throws IllegalStateException if the base is closed
     */
    public TickloopTimer(EventBase base) {
        this(base, 0, Runnable::run);
    }

    /**
     * Uses a base that the caller runs and closes, with the options of {@link #TickloopTimer(long, Executor)}.
     *
     * @param base what keeps the time
     * @param maxPendingTimeouts the limit; zero or less for none
     * @param taskExecutor where tasks run
     * @throws IllegalStateException if the base is closed
     */
    public TickloopTimer(EventBase base, long maxPendingTimeouts, Executor taskExecutor) {
        this(requireNonNull(taskExecutor, "taskExecutor"), maxPendingTimeouts, requireNonNull(base, "base"), null);
    }

    /** Takes the base's clock if the timer is to own the base, and otherwise null. */
    TickloopTimer(Executor taskExecutor, long maxPendingTimeouts, EventBase base, @Nullable MonotonicClock clock) {
        this.taskExecutor = taskExecutor;
        this.base = base;
        limit = new PendingLimit(maxPendingTimeouts);
        CancelNotices.isWantedBy(timeout -> {}); // Initialises the class while there is stack for that.
        longTimeouts = clock == null ? null : new LongTimeouts(clock, registry);
        closeHook = base.onClose(this::withdrawAll);
    }

    /**
     * Runs a task once, after a delay. If the call races with {@link #stop}, exactly one of three things happens: the
     * task runs, {@code stop} returns the timeout, or the call throws.
     *
     * @param task the task
     * @param delay the delay; zero or less means the loop's next turn
     * @param unit its unit
     * @return the timeout, to cancel
     * @throws IllegalStateException if the timer is stopped or its base is closed
     * @throws RejectedExecutionException if the most timeouts are pending already, or the base is past its {@linkplain
     *     EventBase.Builder#submissionLimit submission limit}
     */
    @Override
    public Timeout newTimeout(TimerTask task, long delay, TimeUnit unit) {
        requireNonNull(task, "task");
        long nanos = requireNonNull(unit, "unit").toNanos(delay);
        limit.acquire();
        try {
            return registry.add(task, nanos);
        } catch (RuntimeException | Error failure) {
            synchronized (limit) {
                limit.failedAdds++;
            }
            if (failure instanceof RuntimeException && base.isClosed()) {
                throw refusal();
            }
            throw failure;
        }
    }

    /**
     * Counts the timeouts that have neither expired nor been cancelled. Without a limit it takes a step for every 64 of
     * them, and may be off by those that other threads are adding or ending meanwhile.
     *
     * @return the number
     */
    public long pendingTimeouts() {
        return limit.exists() ? limit.pending() : registry.pending();
    }

    /** {@return the base that keeps its time, for its statistics or to add events} */
    public EventBase base() {
        return base;
    }

    /**
     * Refuses new timeouts, cancels the pending ones, and waits for a task that is running. It does not interrupt that
     * task, and goes on waiting if the caller is interrupted. It closes the base only if this timer opened it. It does
     * not wait for tasks that it has handed to an executor of other threads.
     *
     * @return the timeouts that this call, or the close of the base, has cancelled. Their tasks are not told through
     *     {@code TimerTask.cancelled}. Later calls return an empty set.
     * @throws IllegalStateException if a task of this timer calls it on the loop's thread
     */
    @Override
    public Set<Timeout> stop() {
        if (base.isLoopThread() && registry.hasRunning()) {
            throw new IllegalStateException("A task cannot stop its own timer, because stop() waits for the task");
        }
        withdrawAll();
        closeHook.cancel();
        registry.snapshot().forEach(LoopTimeout::awaitTask);
        if (ownsBase()) {
            base.close();
        }
        synchronized (stopLock) {
            Set<Timeout> result = new HashSet<>(unprocessed);
            unprocessed.clear();
            unprocessed.trimToSize();
            return result;
        }
    }

    void checkNotStopped() {
        if (stopped || base.isClosed()) {
            throw refusal();
        }
    }

    private boolean ownsBase() {
        return longTimeouts != null;
    }

    boolean isStopped() {
        return stopped;
    }

    /** If it runs out of memory, it can be repeated. */
    private void withdrawAll() {
        synchronized (stopLock) {
            stopped = true;
            List<LoopTimeout> registered = registry.snapshot();
            unprocessed.ensureCapacity(unprocessed.size() + registered.size());
            for (LoopTimeout timeout : registered) {
                if (timeout.page.withdraw(timeout)) {
                    unprocessed.add(timeout);
                }
            }
        }
    }

    private IllegalStateException refusal() {
        return new IllegalStateException(
                ownsBase() || !base.isClosed() ? "The timer is stopped" : "The timer's base is closed");
    }
}
