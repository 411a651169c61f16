package io.tickloop.backend.posix;

import io.tickloop.spi.Backend;
import java.io.IOException;

/**
 * Decides how to wait, so that a timeout ends within microseconds without spinning and a busy loop pays nothing for it.
 *
 * <p>The kernel ends a poll late by the thread's timer slack (50 µs by default) or by 0.1% of the timeout, 0.5% if the
 * thread is niced, whichever is more. And {@code ppoll} does not count the time for which the process was stopped. A
 * timerfd has neither fault. On top of that, the longer a processor has slept the slower it wakes: measured in a
 * virtual machine, 4 µs after 0.1 ms, 9 µs after 1 ms and 22 µs after 10 ms. So the way depends on the timeout:
 *
 * <ul>
 *   <li>Up to 2 ms: a timed poll with the slack lowered. But two in a row under 50 µs mean dense timers, which a slack
 *       of 50 µs batches.
 *   <li>Up to a second: until the timerfd expires, a little early. The loop then asks for the rest, which is short.
 *   <li>Longer: until the timerfd expires, so that an idle loop wakes only once.
 * </ul>
 *
 * <p>A timerfd that will expire too soon is left alone until it has, so most sleeps of a busy loop do not set it.
 */
final class Waiter {
    private static final int DENSE_NANOS = 50_000;
    private static final long SHORT_NANOS = 2_000_000;
    private static final long LONG_NANOS = 1_000_000_000;
    private static final long LEAD_NANOS = 150_000;

    /** Some 146 years, which keeps differences of {@link System#nanoTime} from overflowing. */
    private static final long LONGEST_NANOS = Long.MAX_VALUE / 2;

    private final Multiplexer multiplexer;
    private final TimerDescriptor timer;
    private boolean lastWasDense;

    Waiter(Multiplexer multiplexer, TimerDescriptor timer) {
        this.multiplexer = multiplexer;
        this.timer = timer;
    }

    /** Takes a positive timeout, and returns the number of results. */
    int sleep(long timeoutNanos) throws IOException {
        boolean dense = timeoutNanos < DENSE_NANOS;
        int slackNanos = dense && lastWasDense ? DENSE_NANOS : TimerSlack.LEAST_NANOS;
        lastWasDense = dense;
        if (timeoutNanos <= SHORT_NANOS) {
            return multiplexer.pollFor(timeoutNanos, slackNanos);
        }
        if (timeoutNanos == Backend.FOREVER) {
            return sleepForEver();
        }
        return sleepOnTimer(
                timeoutNanos <= LONG_NANOS ? timeoutNanos - LEAD_NANOS : Math.min(timeoutNanos, LONGEST_NANOS));
    }

    private int sleepOnTimer(long nanos) throws IOException {
        long now = System.nanoTime();
        long deadline = now + nanos;
        while (true) {
            timer.expireBy(deadline, now);
            int count = multiplexer.pollUntilTimer();
            if (count > 0) {
                return count;
            }
            now = System.nanoTime();
            if (now - deadline >= 0 || !timer.hasExpired(now)) {
                return 0;
            }
        }
    }

    private int sleepForEver() throws IOException {
        while (true) {
            int count = multiplexer.pollUntilTimer();
            if (count > 0 || !timer.hasExpired(System.nanoTime())) {
                return count;
            }
            timer.disarm();
        }
    }
}
