package io.tickloop.core.executor;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@code invokeAll} or {@code invokeAny}. The JDK's {@code AbstractExecutorService} hides the futures of
 * the latter in wrappers, where a closing base could not cancel them and the caller would wait for ever.
 */
final class Invocation<T> {
    private final LoopExecutor executor;
    private final long timeout;
    private final long start = System.nanoTime();
    private final List<Future<T>> futures = new ArrayList<>();
    private final BlockingQueue<Future<T>> done = new LinkedBlockingQueue<>();

    Invocation(LoopExecutor executor, long timeout) {
        this.executor = executor;
        this.timeout = Math.max(0, timeout);
    }

    List<Future<T>> all(Collection<? extends Callable<T>> callables) throws InterruptedException {
        try {
            submit(callables, "invokeAll()");
            int left = futures.size();
            while (left > 0 && nextDone() != null) {
                left--;
            }
            return futures;
        } finally {
            cancelRest();
        }
    }

    T any(Collection<? extends Callable<T>> callables)
            throws InterruptedException, ExecutionException, TimeoutException {
        if (callables.isEmpty()) {
            throw new IllegalArgumentException("invokeAny() needs at least one task");
        }
        try {
            submit(callables, "invokeAny()");
            Throwable lastFailure = null;
            for (int left = futures.size(); left > 0; left--) {
                Future<T> next = nextDone();
                if (next == null) {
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

    private void submit(Collection<? extends Callable<T>> callables, String call) {
        for (Callable<T> callable : List.copyOf(callables)) {
            executor.checkMayWait(call);
            futures.add(executor.start(ExecutorTask.once(executor, callable, 0, done::add)));
        }
    }

    private @Nullable Future<T> nextDone() throws InterruptedException {
        return done.poll(timeout - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
    }

    /** From the last to the first, so that the loop does not start one while the one before is being interrupted. */
    private void cancelRest() {
        for (int i = futures.size() - 1; i >= 0; i--) {
            futures.get(i).cancel(true);
        }
    }
}
