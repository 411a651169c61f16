package io.tickloop.core;

import io.tickloop.CloseHook;
import io.tickloop.Event;
import io.tickloop.core.event.Engine;
import io.tickloop.core.support.HeapReserve;
import io.tickloop.core.support.Text;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One piece of blocking work that runs on another executor, and the way of its result back to the loop. Until the
 * future is complete, a timer that never fires keeps the run going, and a close hook stands ready to fail it.
 */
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

    @SuppressWarnings("FutureReturnValueIgnored") // The clean-up cannot fail.
    CompletableFuture<T> startOn(Executor executor) {
        Event keepsRunning = engine.base().schedule(Long.MAX_VALUE, TimeUnit.NANOSECONDS, () -> {});
        CloseHook hook = null;
        try {
            keepsRunning.named("offloaded work of " + Text.origin(work));
            CloseHook failsAtClose = failAtClose();
            hook = failsAtClose;
            future.whenComplete((value, error) -> {
                failsAtClose.cancel();
                keepsRunning.cancel();
            });
            executor.execute(this::runElsewhere);
            return future;
        } catch (RuntimeException | Error refusal) {
            if (hook != null) {
                hook.cancel();
            }
            keepsRunning.cancel();
            throw refusal;
        }
    }

    private CloseHook failAtClose() {
        try {
            return engine.base().onClose(() -> {
                try {
                    future.completeExceptionally(engine.lifecycle.rejection());
                } catch (OutOfMemoryError error) {
                    failFor(error);
                }
            });
        } catch (IllegalStateException closedMeanwhile) {
            throw engine.lifecycle.rejection();
        }
    }

    private void runElsewhere() {
        if (future.isDone()) {
            return;
        }
        try {
            result = work.call();
        } catch (Throwable error) {
            HeapReserve.releaseFor(error);
            failure = error;
        }
        try {
            engine.executeUnlimited(complete);
        } catch (RejectedExecutionException closed) {
            // The close hook fails the future.
        } catch (OutOfMemoryError noWayToTheLoop) {
            failFor(noWayToTheLoop);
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
            failFor(error);
        }
    }

    private void failFor(OutOfMemoryError error) {
        HeapReserve.releaseFor(error);
        future.completeExceptionally(error);
    }
}
