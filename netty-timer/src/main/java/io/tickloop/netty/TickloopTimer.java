package io.tickloop.netty;

import static java.util.Objects.requireNonNull;

import io.netty.util.Timeout;
import io.netty.util.Timer;
import io.netty.util.TimerTask;
import io.tickloop.CloseHook;
import io.tickloop.EventBase;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/**
 * A timer to give a library in place of its {@code HashedWheelTimer}, with Netty 4.1 or 4.2. It has no tick: timeouts
 * fire in order of deadline, never early, and an idle timer does not wake its thread. Every method works from any
 * thread.
 *
 * <p>Tasks run on the loop's thread, so they should not block. What they throw goes to the base's {@link
 * io.tickloop.ErrorHandler}. With Netty 4.2, {@code TimerTask.cancelled} runs there too, once for each {@link
 * Timeout#cancel} that returns true before the base closes.
 */
public final class TickloopTimer implements Timer {
    // An add registers its timeout and then reads `stopped`; a stop sets `stopped` and then walks the registry. So
    // either the add throws, or the stop finds the timeout and waits for the add to end. The loop reads `stopped`
    // before each task, and a timeout stays registered while its task runs, so a stop also finds the task to wait for.

    private final EventBase base;
    private final boolean ownsBase;
    private final TimeoutRegistry registry = new TimeoutRegistry();
    private final Object stopLock = new Object();
    private final CloseHook closeHook;
    private volatile boolean stopped;

    /** What was pending at the stop or the close, until {@link #stop} hands it out. Guarded by {@link #stopLock}. */
    private Set<Timeout> unprocessed = new HashSet<>();

    /** Opens and starts a base of its own, whose thread keeps the JVM alive until {@link #stop}. */
    public TickloopTimer() {
        this(EventBase.create().start(), true);
    }

    /**
     * Uses a base that the caller runs and closes. Closing it stops this timer.
     *
     * @param base where the tasks run
     * @throws IllegalStateException if the base is closed
     */
    public TickloopTimer(EventBase base) {
        this(requireNonNull(base, "base"), false);
    }

    private TickloopTimer(EventBase base, boolean ownsBase) {
        this.base = base;
        this.ownsBase = ownsBase;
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
     * @throws RejectedExecutionException if the base is past its {@linkplain
     *     EventBase.Builder#submissionLimit submission limit}
     */
    @Override
    public Timeout newTimeout(TimerTask task, long delay, TimeUnit unit) {
        requireNonNull(task, "task");
        requireNonNull(unit, "unit");
        var timeout = new LoopTimeout(this, task);
        registry.add(timeout);
        try {
            if (stopped) {
                throw refusal();
            }
            timeout.schedule(base, delay, unit);
        } catch (RuntimeException | Error failure) {
            timeout.withdraw();
            if (failure instanceof RejectedExecutionException && base.isClosed()) {
                throw refusal();
            }
            throw failure;
        }
        return timeout;
    }

    /**
     * Refuses new timeouts, cancels the pending ones, and waits for a task that is running. It does not interrupt that
     * task, and goes on waiting if the caller is interrupted. It closes the base only if this timer opened it.
     *
     * @return the timeouts that this call, or the close of the base, has cancelled. Their tasks are not told through
     *     {@code TimerTask.cancelled}. Later calls return an empty set.
     * @throws IllegalStateException if a task of this timer calls it
     */
    @Override
    public Set<Timeout> stop() {
        if (base.isLoopThread() && registry.snapshot().stream().anyMatch(LoopTimeout::isExpired)) {
            throw new IllegalStateException("A task cannot stop its own timer, because stop() waits for the task");
        }
        Set<Timeout> result;
        synchronized (stopLock) {
            withdrawAll();
            result = unprocessed;
            unprocessed = new HashSet<>();
        }
        closeHook.cancel();
        registry.snapshot().forEach(LoopTimeout::awaitTask);
        if (ownsBase) {
            base.close();
        }
        return result;
    }

    EventBase base() {
        return base;
    }

    boolean isStopped() {
        return stopped;
    }

    private void withdrawAll() {
        synchronized (stopLock) {
            if (stopped) {
                return;
            }
            stopped = true;
            for (LoopTimeout timeout : registry.snapshot()) {
                if (timeout.awaitEvent() != null && timeout.withdraw()) {
                    unprocessed.add(timeout);
                }
            }
        }
    }

    private IllegalStateException refusal() {
        return new IllegalStateException(
                ownsBase || !base.isClosed() ? "The timer is stopped" : "The timer's base is closed");
    }
}
