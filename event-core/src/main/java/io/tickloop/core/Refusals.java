package io.tickloop.core;

import io.tickloop.CloseHook;
import io.tickloop.Event;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Tells the error handler that an executor's workers refuse its tasks, without flooding it. The first refusal is
 * reported at once, and those that follow as one count each minute. It belongs to the loop's thread.
 */
final class Refusals {
    private static final Duration INTERVAL = Duration.ofMinutes(1);

    private final Engine engine;

    /** Not null while further refusals are only counted. It reports the last count if the base closes. */
    private @Nullable CloseHook counting;

    private long count;
    private @Nullable Throwable latest;

    Refusals(Engine engine) {
        this.engine = engine;
    }

    void report(Object task, Throwable refusal) {
        if (counting != null) {
            count++;
            latest = refusal;
            return;
        }
        engine.errors.callbackFailed(task, refusal);
        try {
            Event timer = engine.base
                    .newTimer((self, ready) -> endInterval(self))
                    .persistent()
                    .daemon();
            CloseHook hook = engine.base.onClose(this::reportCount);
            timer.named("count of the workers' refusals").add(INTERVAL);
            counting = hook;
        } catch (IllegalStateException | OutOfMemoryError ignored) {
            // The base is closing or the heap is full, so the next one is reported by itself too.
        }
    }

    private void endInterval(Event timer) {
        if (count == 0 && counting != null) {
            timer.cancel();
            counting.cancel();
            counting = null;
        }
        reportCount();
    }

    /** What a timer or a close hook throws goes to the error handler. */
    private void reportCount() {
        if (count > 0) {
            var sum = new RejectedExecutionException(
                    "The workers have refused " + count + " more " + (count == 1 ? "run" : "runs") + " within a minute",
                    latest);
            count = 0;
            latest = null;
            throw sum;
        }
    }
}
