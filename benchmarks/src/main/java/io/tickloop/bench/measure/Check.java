package io.tickloop.bench.measure;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/** Fails a workload whose work was not done. */
public final class Check {
    private static final long PATIENCE_SECONDS = 120;

    private Check() {}

    public static void that(boolean condition, String problem) {
        if (!condition) {
            throw new IllegalStateException(problem);
        }
    }

    public static void equal(long expected, long actual, String what) {
        if (expected != actual) {
            throw new IllegalStateException("Expected " + expected + " but found " + actual + " for " + what);
        }
    }

    /** Waits for work on another thread, and fails if that fails or never ends. */
    public static <T> T completes(Future<T> work) {
        try {
            return work.get(PATIENCE_SECONDS, SECONDS);
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted before the work was done", interrupt);
        } catch (ExecutionException failure) {
            throw new IllegalStateException("The work failed: " + failure.getCause(), failure);
        } catch (TimeoutException timeout) {
            throw new IllegalStateException("The work was not done within " + PATIENCE_SECONDS + " s", timeout);
        }
    }
}
