package io.tickloop.core;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@code invokeAll} or {@code invokeAny}. The JDK's {@code AbstractExecutorService} hides the futures of
 * the latter in wrappers, where a closing base could not cancel them and the caller would wait for ever.
 */
final class Invocation<T extends @Nullable Object> {
    private final LoopExecutor executor;
    private final long timeout;
    private final long start = System.nanoTime();
    private final List<Callable<T>> callables;
    private final List<Future<T>> futures;

    // For invokeAny, which is decided by the first success or the last failure.
    private final CountDownLatch decided = new CountDownLatch(1);
    private final AtomicReference<@Nullable Future<T>> firstSuccess = new AtomicReference<>();
    private final AtomicInteger unfinished = new AtomicInteger();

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
                futures.add(timeLeft() > 0 ? submit(callable) : new FutureTask<>(callable));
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
        executor.engine.lifecycle.checkMayWait("invokeAny()", Math.max(1, timeout));
        unfinished.set(callables.size());
        try {
            for (Callable<T> callable : callables) {
                futures.add(executor.queue(new Candidate(callable), 0));
            }
            if (!decided.await(timeLeft(), TimeUnit.NANOSECONDS)) {
                throw new TimeoutException("No task succeeded in time");
            }
            Future<T> winner = firstSuccess.get();
            return (winner == null ? futures.get(futures.size() - 1) : winner).get();
        } catch (CancellationException cancelled) {
            throw new ExecutionException(cancelled);
        } finally {
            cancelRest();
        }
    }

    private final class Candidate extends ScheduledTask.OfCallable<T> {
        Candidate(Callable<T> callable) {
            super(Invocation.this.executor, callable);
        }

        @Override
        void whenDone() {
            super.whenDone();
            boolean succeeded = state(word()) == SUCCEEDED;
            if (succeeded) {
                firstSuccess.compareAndSet(null, this);
            }
            if (unfinished.decrementAndGet() == 0 || succeeded) {
                decided.countDown();
            }
        }
    }

    private Future<T> submit(Callable<T> callable) {
        executor.engine.lifecycle.checkMayWait("invokeAll()", Math.max(1, timeout));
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
