package io.tickloop.core.executor;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@code invokeAll} or {@code invokeAny}. The JDK's {@code AbstractExecutorService} hides the futures of
 * the latter in wrappers, where a closing base could not cancel them and the caller would wait for ever.
 *
 * <p>The tasks run one at a time and in order, so the caller waits for their futures in that order.
 */
final class Invocation<T extends @Nullable Object> {
    private final LoopExecutor executor;
    private final long timeout;
    private final long start = System.nanoTime();
    private final List<Callable<T>> callables;
    private final List<Future<T>> futures;

    Invocation(LoopExecutor executor, Collection<? extends Callable<T>> callables, long timeout) {
        this.executor = executor;
        this.timeout = Math.max(0, timeout);
        this.callables = List.copyOf(callables);
        this.futures = new ArrayList<>(this.callables.size());
    }

    List<Future<T>> all() throws InterruptedException {
        try {
            for (Callable<T> callable : callables) {
                // A task that there is no time left for does not start, and its future is cancelled below.
                futures.add(timeLeft() > 0 ? submit(callable, "invokeAll()") : new FutureTask<>(callable));
            }
            for (Future<T> future : futures) {
                if (!awaitDone(future)) {
                    break;
                }
            }
            return futures;
        } finally {
            cancelRest();
        }
    }

    T any() throws InterruptedException, ExecutionException, TimeoutException {
        if (callables.isEmpty()) {
            throw new IllegalArgumentException("invokeAny() needs at least one task");
        }
        try {
            for (Callable<T> callable : callables) {
                futures.add(submit(callable, "invokeAny()"));
            }
            Throwable lastFailure = null;
            for (Future<T> next : futures) {
                if (!awaitDone(next)) {
                    throw new TimeoutException("No task succeeded in time");
                }
                try {
                    return next.get();
                } catch (ExecutionException e) {
                    lastFailure = e.getCause();
                } catch (CancellationException e) {
                    lastFailure = e;
                }
            }
            throw new ExecutionException(lastFailure);
        } finally {
            cancelRest();
        }
    }

    private Future<T> submit(Callable<T> callable, String call) {
        executor.checkMayWait(call);
        return executor.submit(callable);
    }

    private long timeLeft() {
        return timeout - (System.nanoTime() - start);
    }

    /** Returns false if the time is up first. */
    private boolean awaitDone(Future<T> future) throws InterruptedException {
        try {
            future.get(timeLeft(), TimeUnit.NANOSECONDS);
            return true;
        } catch (ExecutionException | CancellationException doneWithoutResult) {
            return true;
        } catch (TimeoutException e) {
            return false;
        }
    }

    /** From the last to the first, so that the loop does not start one while the one before is being interrupted. */
    private void cancelRest() {
        for (int i = futures.size() - 1; i >= 0; i--) {
            futures.get(i).cancel(true);
        }
    }
}
