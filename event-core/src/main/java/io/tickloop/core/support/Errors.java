package io.tickloop.core.support;

import io.tickloop.ErrorHandler;
import io.tickloop.Event;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands failures to the user's handler, or else to the log. Nothing is swallowed, and nothing is thrown at the loop,
 * even with a full heap. It is thread-safe.
 */
public final class Errors {
    private static final byte[] LAST_RESORT =
            "Tickloop caught a failure, and has no memory or stack left to describe it.\n"
                    .getBytes(StandardCharsets.US_ASCII);

    // Objects, since a string constant would be allocated where it is first used, which may be with a full heap.
    private static final Object CLOSING = "the loop, which is closing";
    private static final Object RETRYING = "the loop, which will try again";

    private final String baseName;
    private final @Nullable ErrorHandler handler;

    public Errors(String baseName, @Nullable ErrorHandler handler) {
        this.baseName = baseName;
        this.handler = handler;
    }

    /** Looked up when first needed, because SLF4J complains at start-up in a program that has no logger. */
    public static Logger log() {
        return LoggerFactory.getLogger("io.tickloop");
    }

    /** Takes an event, a task, or a wrapper of one. */
    public void callbackFailed(Object work, Throwable error) {
        handle(work instanceof Event event ? event : null, work, error);
    }

    /** For a task that has failed on another thread, whose interrupt is not the caller's. */
    public void workerFailed(Object task, Throwable error) {
        tell(null, task, error);
    }

    public void loopFailed(Throwable error) {
        handle(null, CLOSING, error);
    }

    public void loopWillRetry(Throwable error) {
        handle(null, RETRYING, error);
    }

    private void handle(@Nullable Event event, Object subject, Throwable error) {
        tell(event, subject, error);
        if (error instanceof InterruptedException) {
            Thread.currentThread().interrupt(); // The callback has used up an interrupt that was meant for the run.
        }
    }

    private void tell(@Nullable Event event, Object subject, Throwable error) {
        try {
            if (handler != null) {
                handler.handle(event, error);
            } else {
                log(subject, error);
            }
        } catch (Throwable second) {
            reportBoth(error, second);
        }
    }

    private void log(Object subject, Throwable error) {
        String what = subject instanceof String text ? text : Text.describe(subject);
        if (log().isErrorEnabled()) {
            log().error("Base {}: failure in {}", Text.quote(baseName), what, error);
            return;
        }
        if (printsUncaught()) { // That looks like the end of the thread, and does not name the event.
            System.err.println("Base " + Text.quote(baseName) + " caught a failure in " + what + ":");
        }
        uncaught(error);
    }

    private static boolean printsUncaught() {
        return Thread.currentThread().getUncaughtExceptionHandler() instanceof ThreadGroup
                && Thread.getDefaultUncaughtExceptionHandler() == null;
    }

    /** The JVM's own errors cannot carry a suppressed one, so then each is reported by itself. */
    @SuppressWarnings("ReferenceEquality")
    private static void reportBoth(Throwable error, Throwable second) {
        if (second != error && second.getCause() != error && !suppress(error, second)) {
            uncaught(error);
        }
        uncaught(second);
    }

    private static boolean suppress(Throwable error, Throwable second) {
        try {
            second.addSuppressed(error);
            return second.getSuppressed().length > 0;
        } catch (VirtualMachineError exhausted) {
            return false;
        }
    }

    public static void uncaught(Throwable error) {
        Thread thread = Thread.currentThread();
        try {
            thread.getUncaughtExceptionHandler().uncaughtException(thread, error);
        } catch (Throwable fromHandler) {
            print(error);
        }
    }

    @SuppressWarnings("CatchAndPrintStackTrace") // Nobody else is left to tell.
    private static void print(Throwable error) {
        try {
            error.printStackTrace();
        } catch (Throwable exhausted) {
            try {
                System.err.write(LAST_RESORT, 0, LAST_RESORT.length);
            } catch (Throwable ignored) {
                // Standard error itself is broken.
            }
        }
    }
}
