package io.tickloop.net.time;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.Ready;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A timeout that can stand still, and that progress restarts. It is for the loop's thread. */
public class Deadline implements Callback<Event> {
    /** The timeout of a deadline that never passes. */
    public static final Duration NEVER = Duration.ofNanos(Long.MAX_VALUE);

    private final Event timer;
    private final Runnable whenPassed;
    private final Duration timeout;

    /** The time that it gets when it next starts to run. It is zero once it has passed, and only then. */
    private long nanosLeft;

    /** Makes a deadline that is not yet running. */
    public Deadline(EventBase base, Duration timeout, Runnable whenPassed) {
        this.timer = base.newTimer(this);
        this.whenPassed = whenPassed;
        this.timeout = timeout;
        this.nanosLeft = timeout.toNanos();
    }

    /** Lets it run or stand still. Progress gives it the whole time again, even if it has passed. */
    public void update(boolean run, boolean progress) {
        if (progress) {
            nanosLeft = timeout.toNanos();
        } else if (hasPassed() || run == timer.isPending()) {
            return;
        } else if (!run) {
            nanosLeft = Math.max(1, timer.remaining().toNanos());
        }
        setTimer(run);
    }

    /** Lets it run for some other time than its timeout. With no time, it has passed at once and calls nobody. */
    public void runFor(Duration time) {
        nanosLeft = time.toNanos();
        setTimer(nanosLeft > 0);
    }

    private void setTimer(boolean run) {
        if (run && nanosLeft != Long.MAX_VALUE) {
            timer.add(nanosLeft, NANOSECONDS);
        } else {
            cancel();
        }
    }

    public Duration timeout() {
        return timeout;
    }

    public static Duration shorter(Duration one, Duration other) {
        return one.compareTo(other) <= 0 ? one : other;
    }

    public static Duration longer(Duration one, Duration other) {
        return one.compareTo(other) >= 0 ? one : other;
    }

    /** Returns {@link #NEVER} for a deadline that is null or stands still. Another thread may get a stale answer. */
    public static Duration timeLeft(@Nullable Deadline deadline) {
        return deadline == null || !(deadline.timer.isPending() || deadline.hasPassed())
                ? NEVER
                : deadline.timer.remaining();
    }

    public boolean hasPassed() {
        return nanosLeft == 0;
    }

    public void cancel() {
        if (timer.isPending()) {
            timer.cancel();
        }
    }

    /** Makes the cause of a close, from what did not happen in time and the option that was passed. */
    public static SocketTimeoutException failure(String what, String option, Duration timeout) {
        return new SocketTimeoutException(what + " within the " + option + " of " + describe(timeout));
    }

    public static String describe(Duration duration) {
        if (duration.toNanosPart() == 0) {
            return duration.toSeconds() + " s";
        }
        return duration.toNanosPart() % 1_000_000 == 0 ? duration.toMillis() + " ms" : duration.toNanos() + " ns";
    }

    @Override
    public void run(Event event, Ready ready) {
        nanosLeft = 0;
        whenPassed.run();
    }
}
