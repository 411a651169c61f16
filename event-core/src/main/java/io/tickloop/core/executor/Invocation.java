package io.tickloop.core.executor;

import io.tickloop.core.engine.TaskDoor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@code invokeAll} or {@code invokeAny}. The JDK's {@code AbstractExecutorService} hides the futures of
 * the latter in wrappers, where a closing base could not cancel them and the caller would wait for ever.
 */
final class Invocation<T extends @Nullable Object> {
    private final LoopExecutor executor;
    private final long timeout;
    private final long start = System.nanoTime();
    private final TaskDoor door;
    private final List<Callable<T>> callables;
    private final List<Future<T>> futures;

    /** It has room for all, so that the loop needs no memory to report one. */
    private final BlockingQueue<Future<T>> done;

    private final class Part extends ScheduledTask<T> {
        Part(Callable<T> callable) {
            super(Invocation.this.door, callable, true, 0, false);
        }

        @Override
        void whenDone() {
            super.whenDone();
            done.add(this);
        }
    }

    Invocation(LoopExecutor executor, TaskDoor door, Collection<? extends Callable<T>> callables, long timeout) {
        this.executor = executor;
        this.door = door;
        this.timeout = Math.max(0, timeout);
        this.callables = List.copyOf(callables);
        this.futures = new ArrayList<>(this.callables.size());
        this.done = new ArrayBlockingQueue<>(this.callables.size() + 1);
    }

    List<Future<T>> all() throws InterruptedException {
        try {
            submit("invokeAll()");
            int left = futures.size();
            while (left > 0 && nextDone() != null) {
                left--;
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
            submit("invokeAny()");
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

    private void submit(String call) {
        for (Callable<T> callable : callables) {
            LoopExecutor.checkMayWait(door, call);
            futures.add(executor.start(new Part(callable)));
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
