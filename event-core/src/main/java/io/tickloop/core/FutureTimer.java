package io.tickloop.core;

import io.tickloop.Event;
import io.tickloop.core.event.Engine;
import io.tickloop.core.event.TaskEvent;
import io.tickloop.core.support.HeapReserve;
import io.tickloop.core.support.StackReserve;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Ties a future to a timer: the timer completes or fails the future, and a future that completes first cancels the
 * timer. It is thread-safe, since the future decides every race.
 */
final class FutureTimer implements Runnable, BiFunction<@Nullable Object, @Nullable Throwable, Boolean> {
    private final Engine engine;
    private final Event timer;
    private final long delay;
    private final boolean isTimeout;

    /** Null once it is complete, so that its result is not kept until the loop hears of the cancel. */
    private @Nullable CompletableFuture<?> future;

    FutureTimer(Engine engine, CompletableFuture<?> future, long delay, boolean isTimeout) {
        this.engine = engine;
        this.future = future;
        this.delay = delay;
        this.isTimeout = isTimeout;
        this.timer = engine.newTimer(this);
    }

    /** Returns the one behind an event, if there is one. */
    static @Nullable FutureTimer behind(Event event) {
        return event instanceof TaskEvent timer && timer.task() instanceof FutureTimer own ? own : null;
    }

    /** Adds the timer, or throws and leaves the future as it was. */
    @SuppressWarnings("FutureReturnValueIgnored") // It only carries the cancel.
    void start(CompletableFuture<?> sameFuture) {
        StackReserve.ensure();
        engine.start(timer, engine.deadlineAfter(delay), 0);
        try {
            sameFuture.handle(this);
        } catch (RuntimeException | Error failure) {
            future = null;
            engine.cancel(timer);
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
        return timer.cancel();
    }

    /** The time has come. */
    @Override
    @SuppressWarnings("NullAway") // The result of a delay is the null of Void.
    public void run() {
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
            HeapReserve.releaseFor(error);
            waiting.completeExceptionally(error);
        }
    }

    void failAtClose() {
        CompletableFuture<?> waiting = future;
        if (waiting != null) {
            waiting.completeExceptionally(engine.lifecycle.rejection());
        }
    }
}
