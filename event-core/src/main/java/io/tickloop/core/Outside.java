package io.tickloop.core;

import io.tickloop.Event;
import io.tickloop.core.support.StackReserve;
import io.tickloop.core.support.Text;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** A result that comes from outside the loop. It keeps the run going until then, and brings the result to the loop. */
final class Outside<T> {
    private final Engine engine;
    private final Futures futures;
    private final CompletableFuture<T> future;

    /** Made beforehand, since the work may end for lack of memory. */
    private final Runnable complete = this::complete;

    // The task that carries them to the loop publishes these.
    private @Nullable T result;
    private @Nullable Throwable failure;

    Outside(Engine engine, Futures futures) {
        this.engine = engine;
        this.futures = futures;
        this.future = new LoopFuture<>(engine.lifecycle);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Delivering throws nothing.
    CompletableFuture<T> from(CompletionStage<T> stage) {
        return keepRunningFor("wait for a stage", () -> stage.whenComplete(this::deliver));
    }

    CompletableFuture<T> from(Executor executor, Callable<T> work) {
        return keepRunningFor("offloaded work of " + Text.origin(work), () -> executor.execute(() -> run(work)));
    }

    private CompletableFuture<T> keepRunningFor(String name, Runnable start) {
        Event keepsRunning = futures.await(future);
        try {
            keepsRunning.named(name);
            start.run();
            return future;
        } catch (RuntimeException | Error refusal) {
            keepsRunning.cancel();
            throw refusal;
        }
    }

    private void run(Callable<T> work) {
        if (future.isDone()) {
            return;
        }
        T value;
        try {
            value = work.call();
        } catch (Throwable error) {
            deliver(null, error);
            return;
        }
        deliver(value, null);
    }

    private void deliver(@Nullable T value, @Nullable Throwable error) {
        result = value;
        failure = error;
        try {
            StackReserve.ensure();
            engine.execute(complete, false);
        } catch (RejectedExecutionException closed) {
            // The close fails the future.
        } catch (OutOfMemoryError | StackOverflowError noWayToTheLoop) {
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
