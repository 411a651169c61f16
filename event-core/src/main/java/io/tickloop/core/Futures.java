package io.tickloop.core;

import io.tickloop.Event;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * The futures that depend on one base, and what becomes of them at its close: those of its own timers, and those of its
 * executors. It keeps no list of them, which all threads would contend for, but finds them through their timers. It is
 * thread-safe.
 */
final class Futures {
    private final Engine engine;

    /** Weak, so that a view which nobody holds and which has no task does not pile up here. */
    private final ArrayList<WeakReference<LoopExecutor>> executors = new ArrayList<>();

    private int sweepAtSize = 16;
    private long executorsMade;
    private boolean closed;

    /** Those that the close has found and not yet ended. It belongs to the closing thread. */
    private final ArrayList<Timed> found = new ArrayList<>();

    /**
     * Spares other bases the walk. It is set before a timer is added, so a close that misses it is seen by that add.
     */
    private volatile boolean used;

    Futures(Engine engine) {
        this.engine = engine;
    }

    <T> CompletableFuture<T> withTimeout(CompletableFuture<T> future, long timeout) {
        if (!future.isDone()) {
            start(future, timeout, true);
        }
        return future;
    }

    CompletableFuture<Void> delay(long delay) {
        var future = new LoopFuture<Void>(engine.lifecycle);
        start(future, delay, false);
        return future;
    }

    /** Keeps the run going until the future is complete, and fails it at the close, with a timer that never fires. */
    Event await(CompletableFuture<?> future) {
        return start(future, Long.MAX_VALUE, true);
    }

    private Event start(CompletableFuture<?> future, long delay, boolean isTimeout) {
        if (!used) {
            used = true;
        }
        var timer = new FutureTimer(engine, future, delay, isTimeout);
        timer.start(future);
        return timer;
    }

    /** One that owns the base is given what starts that, and ends its run when it terminates. */
    ScheduledExecutorService newExecutor(@Nullable Runnable starter, @Nullable Executor workers) {
        used = true;
        LoopExecutor executor;
        synchronized (this) {
            executor = new LoopExecutor(engine, ++executorsMade, starter, workers);
            if (!closed) {
                if (executors.size() == sweepAtSize) {
                    executors.removeIf(reference -> reference.get() == null);
                    sweepAtSize = 2 * executors.size() + 16;
                }
                executors.add(new WeakReference<>(executor));
                return executor;
            }
        }
        executor.shutdown();
        return executor;
    }

    // ---- For the closing thread, without the lock. Each can be repeated if it runs out of memory.

    /** Ends the futures that wait for a timer. It comes after the last tasks, which may still complete some. */
    void endAll() {
        if (!used) {
            return;
        }
        try {
            engine.levels.drainStandardTimers(work -> {
                if (work instanceof FutureTimer || work instanceof ScheduledTask) {
                    found.add((Timed) work);
                }
            });
        } finally {
            endFound(); // Also if the timer queue has failed.
        }
    }

    private void endFound() {
        for (int i = found.size() - 1; i >= 0; i--) {
            if (found.get(i) instanceof FutureTimer timer) {
                timer.failAtClose();
            } else {
                ((ScheduledTask<?>) found.get(i)).cancelIfNotDue();
            }
            found.remove(i);
        }
        found.trimToSize();
    }

    void shutDownExecutors() {
        synchronized (this) {
            closed = true;
        }
        for (WeakReference<LoopExecutor> reference : executors) {
            LoopExecutor executor = reference.get();
            if (executor != null) {
                executor.shutdown();
            }
        }
    }
}
