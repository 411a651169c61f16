package io.tickloop.backend.epoll;

import io.tickloop.backend.posix.EpollCalls;
import io.tickloop.backend.posix.Resources;
import io.tickloop.backend.posix.TimerDescriptor;
import java.io.IOException;

/** Does without {@code epoll_pwait2}: the timerfd ends the short waits too. */
final class TimerfdMultiplexer extends EpollMultiplexer {
    private final TimerDescriptor timer;

    TimerfdMultiplexer(Resources resources, EpollCalls calls, Wake wake, TimerDescriptor timer) throws IOException {
        super(resources, calls, wake, timer);
        this.timer = timer;
    }

    /** A timerfd has no slack, so that is added here, which keeps dense timers batched. */
    @Override
    public int pollFor(long timeoutNanos, int slackNanos) throws IOException {
        timer.expireIn(timeoutNanos + slackNanos);
        return pollUntilTimer();
    }
}
