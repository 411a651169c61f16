package io.tickloop.core;

import io.tickloop.Ready;
import io.tickloop.core.support.StackReserve;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A timer that completes or fails a future. A future that completes first cancels it. It is thread-safe, since the
 * future decides every race.
 */
final class FutureTimer extends CoreEvent implements BiFunction<@Nullable Object, @Nullable Throwable, Boolean> {
    private final long delay;
    private final boolean isTimeout;

    /** Null once it is complete, so that its result is not kept until the loop hears of the cancel. */
    private @Nullable CompletableFuture<?> future;

    FutureTimer(Engine engine, CompletableFuture<?> future, long delay, boolean isTimeout) {
        super(engine.plainTimer);
        this.future = future;
        this.delay = delay;
        this.isTimeout = isTimeout;
    }

    /** Adds the timer, or throws and leaves the future as it was. */
    @SuppressWarnings("FutureReturnValueIgnored") // It only carries the cancel.
    void start(CompletableFuture<?> sameFuture) {
        StackReserve.ensure();
        Engine engine = options.engine;
        addNew(engine, engine.deadlineAfter(delay));
        try {
            sameFuture.handle(this);
        } catch (RuntimeException | Error failure) {
            future = null;
            cancel();
            throw failure;
        }
        if (engine.lifecycle.isClosed()) {
            failAtClose(); // The closing thread may have looked before the timer was there.
        }
    }

    /** The future has completed. */
    @Override
    public Boolean apply(@Nullable Object result, @Nullable Throwable failure) {
        future = null;
        return cancel();
    }

    /** The time has come. */
    @Override
    @SuppressWarnings("NullAway") // The result of a delay is the null of Void.
    void invoke(Ready ready) {
        CompletableFuture<?> waiting = future;
        if (waiting == null) {
            return;
        }
        try {
            if (isTimeout) {
                waiting.completeExceptionally(
                        new TimeoutException("The future has not completed within " + Duration.ofNanos(delay)));
            } else {
                waiting.complete(null);
            }
        } catch (OutOfMemoryError error) {
            waiting.completeExceptionally(error);
        }
    }

    void failAtClose() {
        CompletableFuture<?> waiting = future;
        if (waiting != null) {
            waiting.completeExceptionally(options.engine.lifecycle.rejection());
        }
    }

    @Override
    String describe() {
        return "timer of a future";
    }
}
