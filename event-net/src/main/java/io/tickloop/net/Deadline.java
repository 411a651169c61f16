package io.tickloop.net;

import io.tickloop.Callback;
import io.tickloop.CommonTimeout;
import io.tickloop.Event;
import io.tickloop.Ready;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A timeout of a connection that can stand still, for the loop's thread. When it passes, the connection is served. */
final class Deadline implements Callback<Event> {
    private final SocketConnection connection;
    private final Event timer;
    private final CommonTimeout timeout;

    /** Naming the timer instead would add 72 bytes to each connection. */
    private final String name;

    /** What was left when it was stopped, or null for the whole timeout. */
    private @Nullable Duration left;

    private boolean running;
    private boolean passed;

    private Deadline(SocketConnection connection, Duration duration, String name) {
        this.connection = connection;
        this.timeout = connection.loop.commonTimeout(duration);
        this.timer = connection.base().newTimer(this);
        this.name = name;
    }

    /** Returns a deadline that is not yet running, or null if the duration is no timeout. */
    static @Nullable Deadline of(SocketConnection connection, Duration duration, String name) {
        return duration.equals(ConnectionOptions.NO_TIMEOUT) ? null : new Deadline(connection, duration, name);
    }

    /** Lets it run or stand still. Progress gives it the whole time again. */
    void update(boolean run, boolean progress) {
        if (progress) {
            passed = false;
            left = null;
        }
        if (run && !passed && (progress || !running)) {
            if (left == null) {
                timer.add(timeout);
            } else {
                timer.add(left);
            }
            running = true;
        } else if (!run && running) {
            left = progress ? null : timer.remaining();
            cancel();
        }
    }

    boolean hasPassed() {
        return passed;
    }

    void cancel() {
        timer.cancel();
        running = false;
    }

    SocketTimeoutException failure(String what) {
        return new SocketTimeoutException(what + " within the " + name + " of " + describe(timeout.duration()));
    }

    static String describe(Duration duration) {
        if (duration.toNanosPart() == 0) {
            return duration.toSeconds() + " s";
        }
        return duration.toNanosPart() % 1_000_000 == 0 ? duration.toMillis() + " ms" : duration.toNanos() + " ns";
    }

    @Override
    public void run(Event event, Ready ready) {
        running = false;
        passed = true;
        connection.loop.serve(connection.driver, null);
    }
}
