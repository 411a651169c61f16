package io.tickloop.backend.epoll;

import io.tickloop.backend.posix.EpollCalls;
import io.tickloop.backend.posix.Resources;
import io.tickloop.backend.posix.TimerDescriptor;
import io.tickloop.backend.posix.WakeDescriptor;
import io.tickloop.spi.Backend;
import java.io.IOException;

/**
 * Does without {@code epoll_pwait2}. An ordinary wait is rounded down to {@code epoll_wait}'s milliseconds, which costs
 * no further system call, and a timerfd ends the short wait that remains.
 */
final class TimerfdMultiplexer extends EpollMultiplexer {
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final int NO_TIMEOUT = -1;

    /** A timerfd has no slack, so this stands in for the kernel's default and keeps dense timers batched. */
    private static final long SLACK_NANOS = 50_000;

    private final TimerDescriptor timer;
    private boolean armed;

    TimerfdMultiplexer(Resources resources, EpollCalls calls, WakeDescriptor wake) throws IOException {
        super(resources, calls, wake);
        timer = new TimerDescriptor(resources);
        interests.addOwn(timer.descriptor());
    }

    @Override
    public int poll(long timeoutNanos) throws IOException {
        if (timeoutNanos == 0) {
            return pollMillis(0);
        }
        if (timeoutNanos < NANOS_PER_MILLI) {
            return pollPrecisely(timeoutNanos + SLACK_NANOS);
        }
        if (armed) {
            timer.set(0);
            armed = false;
        }
        int millis = (int) Math.min(timeoutNanos / NANOS_PER_MILLI, Integer.MAX_VALUE);
        return pollMillis(timeoutNanos == Backend.FOREVER ? NO_TIMEOUT : millis);
    }

    @Override
    public int pollPrecisely(long timeoutNanos) throws IOException {
        timer.set(timeoutNanos);
        armed = true;
        return pollMillis(NO_TIMEOUT);
    }
}
