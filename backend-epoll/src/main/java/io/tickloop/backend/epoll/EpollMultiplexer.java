package io.tickloop.backend.epoll;

import io.tickloop.backend.posix.EpollCalls;
import io.tickloop.backend.posix.Multiplexer;
import io.tickloop.backend.posix.NativeMemory;
import io.tickloop.backend.posix.Registration;
import io.tickloop.backend.posix.Resources;
import io.tickloop.backend.posix.TimerDescriptor;
import io.tickloop.backend.posix.TimerSlack;
import io.tickloop.spi.Backend;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.function.Predicate;

/** Waits in epoll, with room for a result from every entry, so that one call finds all that is ready. */
sealed class EpollMultiplexer implements Multiplexer permits TimerfdMultiplexer {
    private static final int NO_TIMEOUT = -1;

    private final InterestList interests;
    private final ReadyFiles files;
    private final EpollCalls calls;
    private final NativeMemory results;

    EpollMultiplexer(Resources resources, EpollCalls calls, Wake wake, TimerDescriptor timer) throws IOException {
        this.calls = calls;
        files = new ReadyFiles(wake);
        interests = new InterestList(resources, calls, wake.descriptor(), timer.descriptor());
        results = resources.allocate(interests.size() * EventLayout.NATIVE.bytes());
    }

    /** Returns a factory that falls back to a timerfd unless the probe finds that {@code epoll_pwait2} works. */
    static Multiplexer.Factory factory(Predicate<EpollCalls> probe) {
        return (resources, wake, timer) -> {
            var calls = new EpollCalls(resources);
            return probe.test(calls)
                    ? new EpollMultiplexer(resources, calls, wake, timer)
                    : new TimerfdMultiplexer(resources, calls, wake, timer);
        };
    }

    @Override
    public void apply(Registration registration) throws IOException {
        // Here and not in the wait, so that a failure changes nothing.
        results.reserve((interests.size() + 1) * EventLayout.NATIVE.bytes());
        if (interests.apply(registration)) {
            files.remove(registration);
        } else {
            files.apply(registration);
        }
    }

    @Override
    public void remove(Registration registration) {
        interests.remove(registration);
        files.remove(registration);
    }

    @Override
    public int pollNow() throws IOException {
        return pollMillis(0);
    }

    @Override
    public int pollFor(long timeoutNanos, int slackNanos) throws IOException {
        int epoll = interests.descriptor();
        long usual = TimerSlack.lowerTo(slackNanos);
        try {
            return unlessOnlyTimer(calls.waitNanos(epoll, results.segment().address(), interests.size(), timeoutNanos));
        } finally {
            TimerSlack.restore(usual);
        }
    }

    @Override
    public int pollUntilTimer() throws IOException {
        return pollMillis(NO_TIMEOUT);
    }

    private int pollMillis(int timeoutMillis) throws IOException {
        return unlessOnlyTimer(
                calls.waitMillis(interests.descriptor(), results.segment().address(), interests.size(), timeoutMillis));
    }

    private int unlessOnlyTimer(int count) {
        return count == 1 && EventLayout.NATIVE.data(results.segment(), 0) == InterestList.TIMER ? 0 : count;
    }

    @Override
    public void rearm() {
        interests.rebuildBeforeNextUse();
    }

    @Override
    public void report(int count, Backend.Sink sink) throws IOException {
        int complete = interests.mayHaveStrays() ? withoutStrays(count) : count;
        MemorySegment array = results.segment();
        for (int i = 0; i < complete; i++) {
            Registration registration = interests.find(EventLayout.NATIVE.data(array, i));
            if (registration != null) {
                registration.report(EventLayout.NATIVE.events(array, i), sink);
            }
        }
        files.report(sink);
    }

    /** A stray would make the loop spin, and may have taken a watch's place among the results. */
    private int withoutStrays(int count) throws IOException {
        for (int i = 0; i < count; i++) {
            if (interests.isStray(EventLayout.NATIVE.data(results.segment(), i))) {
                interests.rebuildBeforeNextUse();
                return pollMillis(0);
            }
        }
        return count;
    }
}
