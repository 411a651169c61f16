package io.tickloop.core;

import io.tickloop.Event;
import io.tickloop.core.support.StackReserve;
import io.tickloop.core.support.Text;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** One piece of blocking work that runs on another executor, and the way of its result back to the loop. */
final class Offload<T> {
    private final Engine engine;
    private final Callable<T> work;
    private final CompletableFuture<T> future = new CompletableFuture<>();

    /** Made beforehand, since the work may end for lack of memory. */
    private final Runnable complete = this::complete;

    // The task that carries them to the loop publishes these.
    private @Nullable T result;
    private @Nullable Throwable failure;

    Offload(Engine engine, Callable<T> work) {
        this.engine = engine;
        this.work = work;
    }

    CompletableFuture<T> startOn(Executor executor, Futures futures) {
        Event keepsRunning = futures.await(future);
        try {
            keepsRunning.named("offloaded work of " + Text.origin(work));
            executor.execute(this::runElsewhere);
            return future;
        } catch (RuntimeException | Error refusal) {
            keepsRunning.cancel();
            throw refusal;
        }
    }

    private void runElsewhere() {
        if (future.isDone()) {
            return;
        }
        try {
            result = work.call();
        } catch (Throwable error) {
            failure = error;
        }
        try {
            StackReserve.ensure();
            engine.execute(complete, false);
        } catch (RejectedExecutionException closed) {
            // The close fails the future.
        } catch (OutOfMemoryError noWayToTheLoop) {
            future.completeExceptionally(noWayToTheLoop);
        }
    }

    @SuppressWarnings("NullAway") // A null result is the work's own.
    private void complete() {
        try {
            if (failure == null) {
                future.complete(result);
            } else {
                future.completeExceptionally(failure);
            }
        } catch (OutOfMemoryError error) {
            future.completeExceptionally(error);
        }
    }
}
