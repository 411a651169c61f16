package io.tickloop.net.report;

import io.tickloop.EventBase;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reports failures of one kind so that clients cannot flood the log: the first at once, and those that follow as one
 * sum each minute. It is for the loop's thread, or the one that closes the base.
 */
public final class FailureLog {
    private static final Duration INTERVAL = Duration.ofMinutes(1);

    private final EventBase base;
    private final Consumer<Throwable> errorHandler;

    /** Whether a report was made within the last minute. */
    private boolean quiet;

    private long unreported;
    private @Nullable Throwable latest;

    public FailureLog(EventBase base, Consumer<Throwable> errorHandler) {
        this.base = base;
        this.errorHandler = errorHandler;
    }

    /** Counts a failure, and returns whether the caller should report it now. */
    public boolean isNews(Throwable cause) {
        if (quiet) {
            unreported++;
            latest = cause;
            return false;
        }
        keepQuiet();
        return true;
    }

    private void keepQuiet() {
        try {
            base.newTimer((timer, ready) -> endQuiet())
                    .daemon()
                    .named("sum of failed connections")
                    .add(INTERVAL);
        } catch (IllegalStateException ignored) {
            // The base is closing, and flushes this log last.
        }
        quiet = true;
    }

    private void endQuiet() {
        quiet = false;
        if (unreported > 0) {
            keepQuiet();
            flush();
        }
    }

    /** Reports the sum, if there is one. */
    public void flush() {
        if (unreported > 0) {
            errorHandler.accept(new IOException(
                    unreported + " more " + (unreported == 1 ? "connection has" : "connections have")
                            + " failed in a like way within a minute. The last: "
                            + Causes.escape(String.valueOf(latest)),
                    latest));
            unreported = 0;
            latest = null;
        }
    }
}
