package io.tickloop.backend.posix;

import io.tickloop.spi.Backend;
import java.io.IOException;

/**
 * Decides how to wait, so that a timeout ends within microseconds without spinning and a busy loop pays nothing for it.
 *
 * <p>The kernel ends a poll late by the thread's timer slack (50 µs by default) or by 0.1% of the timeout, whichever is
 * more. On top of that, the longer a processor has slept the slower it wakes: measured in a virtual machine, 4 µs after
 * 0.1 ms, 9 µs after 1 ms and 22 µs after 10 ms. So the way depends on the timeout:
 *
 * <ul>
 *   <li>Up to 2 ms: with the slack lowered. But two in a row under 50 µs mean dense timers, which the slack batches.
 *   <li>Up to 50 ms: an ordinary poll that ends a little early. The loop then asks for the rest, which is short.
 *   <li>Longer: an ordinary poll, less the 0.1% that the kernel will add. That measures the same as a timerfd.
 * </ul>
 */
final class Waiter {
    private static final long DENSE_NANOS = 50_000;
    private static final long SHORT_NANOS = 2_000_000;
    private static final long LONG_NANOS = 50_000_000;
    private static final long LEAD_NANOS = 200_000;
    private static final long MOST_KERNEL_SLACK_NANOS = 100_000_000;

    private final Multiplexer multiplexer;
    private final ChannelHolder interrupts;
    private boolean lastWasDense;
    private boolean lastHadResults;

    Waiter(Multiplexer multiplexer, ChannelHolder interrupts) {
        this.multiplexer = multiplexer;
        this.interrupts = interrupts;
    }

    /** Returns the number of results. */
    int await(long timeoutNanos) throws IOException {
        int count = timeoutNanos <= 0 || Thread.currentThread().isInterrupted()
                ? multiplexer.poll(0)
                : pollOrSleep(timeoutNanos);
        lastHadResults = count > 0;
        return count;
    }

    private int pollOrSleep(long timeoutNanos) throws IOException {
        boolean dense = timeoutNanos < DENSE_NANOS;
        boolean precise = timeoutNanos <= SHORT_NANOS && !(dense && lastWasDense);
        lastWasDense = dense;
        // Preparing to sleep costs 100 ns to several system calls, which a busy loop is spared by looking first.
        if (lastHadResults || Thread.currentThread().isVirtual()) {
            int count = multiplexer.poll(0);
            if (count > 0) {
                return count;
            }
        }
        interrupts.beginWait();
        try {
            return Thread.currentThread().isVirtual()
                    ? PlatformThreads.call(() -> sleep(timeoutNanos, precise))
                    : sleep(timeoutNanos, precise);
        } finally {
            interrupts.endWait();
        }
    }

    private int sleep(long timeoutNanos, boolean precise) throws IOException {
        return precise ? multiplexer.pollPrecisely(timeoutNanos) : multiplexer.poll(shortened(timeoutNanos));
    }

    private static long shortened(long timeoutNanos) {
        if (timeoutNanos <= SHORT_NANOS || timeoutNanos == Backend.FOREVER) {
            return timeoutNanos;
        }
        if (timeoutNanos <= LONG_NANOS) {
            return timeoutNanos - LEAD_NANOS;
        }
        return timeoutNanos - Math.min(timeoutNanos / 1000, MOST_KERNEL_SLACK_NANOS);
    }
}
