package io.tickloop.core.support;

import io.tickloop.ErrorHandler;
import io.tickloop.Event;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands failures to the user's handler, or else to the log. Nothing is swallowed, and nothing is thrown at the loop.
 */
public final class Errors {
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

    public void report(Event event, Throwable error) {
        handle(event, event, error);
    }

    public void taskFailed(Runnable task, Throwable error) {
        handle(null, "a task of " + Text.origin(task), error);
    }

    public void loopFailed(Throwable error) {
        handle(null, "the loop, which is closing", error);
    }

    private void handle(@Nullable Event event, Object subject, Throwable error) {
        try {
            if (handler != null) {
                handler.handle(event, error);
            } else if (log().isErrorEnabled()) {
                log().error("Base {}: failure in {}", Text.quote(baseName), subject, error);
            } else {
                if (printsUncaught()) { // That looks like the end of the thread, and does not name the event.
                    System.err.println("Base " + Text.quote(baseName) + " caught a failure in " + subject + ":");
                }
                uncaught(error);
            }
        } catch (Throwable second) {
            if (!second.equals(error) && !error.equals(second.getCause())) {
                second.addSuppressed(error);
            }
            uncaught(second);
        }
        if (error instanceof InterruptedException) {
            Thread.currentThread().interrupt(); // The callback has used up an interrupt that was meant for the run.
        }
    }

    private static boolean printsUncaught() {
        return Thread.currentThread().getUncaughtExceptionHandler() instanceof ThreadGroup
                && Thread.getDefaultUncaughtExceptionHandler() == null;
    }

    @SuppressWarnings("CatchAndPrintStackTrace") // Nobody else is left to tell.
    public static void uncaught(Throwable error) {
        Thread thread = Thread.currentThread();
        try {
            thread.getUncaughtExceptionHandler().uncaughtException(thread, error);
        } catch (Throwable last) {
            error.printStackTrace();
        }
    }
}
