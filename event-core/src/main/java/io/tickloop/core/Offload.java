package io.tickloop.core;

import io.tickloop.CloseHook;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.core.engine.Engine;
import io.tickloop.core.support.HeapReserve;
import io.tickloop.core.support.Text;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/**
 * One piece of blocking work that runs on another executor, and the way of its result back to the loop. Until the
 * future is complete, a timer that never fires keeps the run going, and a close hook stands ready to fail it.
 */
final class Offload<T> {
    private final EventBase base;
    private final Callable<T> work;
    private final CompletableFuture<T> future = new CompletableFuture<>();

    private Offload(EventBase base, Callable<T> work) {
        this.base = base;
        this.work = work;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The clean-up cannot fail.
    static <T> CompletableFuture<T> start(Engine engine, Executor executor, Callable<T> work) {
        EventBase base = engine.base();
        var offload = new Offload<T>(base, work);
        CompletableFuture<T> future = offload.future;
        Event keepsRunning = base.schedule(Long.MAX_VALUE, TimeUnit.NANOSECONDS, () -> {});
        try {
            keepsRunning.named("offloaded work of " + Text.origin(work));
            CloseHook failsAtClose = onClose(engine, () -> future.completeExceptionally(engine.lifecycle.rejection()));
            future.whenComplete((result, failure) -> {
                failsAtClose.cancel();
                keepsRunning.cancel();
            });
            executor.execute(offload::runElsewhere);
        } catch (RuntimeException | Error refusal) {
            keepsRunning.cancel();
            future.cancel(false);
            throw refusal;
        }
        return future;
    }

    private static CloseHook onClose(Engine engine, Runnable task) {
        try {
            return engine.base().onClose(task);
        } catch (IllegalStateException closedMeanwhile) {
            throw engine.lifecycle.rejection();
        }
    }

    private void runElsewhere() {
        if (future.isDone()) {
            return;
        }
        Runnable complete;
        try {
            T result = work.call();
            complete = () -> future.complete(result);
        } catch (Throwable failure) {
            HeapReserve.releaseFor(failure);
            complete = () -> future.completeExceptionally(failure);
        }
        try {
            base.executeUnlimited(complete);
        } catch (RejectedExecutionException closed) {
            // The close hook fails the future.
        } catch (OutOfMemoryError noWayToTheLoop) {
            future.completeExceptionally(noWayToTheLoop);
        }
    }
}
