package io.tickloop.backend.epoll;

import io.tickloop.backend.posix.EpollCalls;
import io.tickloop.backend.posix.Multiplexer;
import io.tickloop.backend.posix.NativeMemory;
import io.tickloop.backend.posix.Registration;
import io.tickloop.backend.posix.Resources;
import io.tickloop.backend.posix.WakeDescriptor;
import io.tickloop.spi.Backend;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Predicate;

/** Waits in {@code epoll_pwait2}, with room for a result from every entry, so that one call finds all that is ready. */
sealed class EpollMultiplexer implements Multiplexer permits TimerfdMultiplexer {
    final InterestList interests;
    private final EpollCalls calls;
    private final NativeMemory results;

    EpollMultiplexer(Resources resources, EpollCalls calls, WakeDescriptor wake) throws IOException {
        this.calls = calls;
        results = resources.allocate(EventLayout.NATIVE.bytes());
        interests = new InterestList(resources, calls);
        interests.addOwn(wake.descriptor());
    }

    /** Returns a factory that falls back to a timerfd unless the probe finds that {@code epoll_pwait2} works. */
    static Multiplexer.Factory factory(Predicate<EpollCalls> probe) {
        return (resources, wake) -> {
            var calls = new EpollCalls(resources);
            return probe.test(calls)
                    ? new EpollMultiplexer(resources, calls, wake)
                    : new TimerfdMultiplexer(resources, calls, wake);
        };
    }

    @Override
    public void apply(Registration registration) throws IOException {
        interests.apply(registration);
    }

    @Override
    public void remove(Registration registration) {
        interests.remove(registration);
    }

    @Override
    public List<Registration> registrations() {
        return interests.registrations();
    }

    @Override
    public int poll(long timeoutNanos) throws IOException {
        return timeoutNanos == 0
                ? pollMillis(0)
                : calls.waitNanos(interests.descriptor(), roomForAll(), interests.size(), timeoutNanos);
    }

    final int pollMillis(int timeoutMillis) throws IOException {
        return calls.waitMillis(interests.descriptor(), roomForAll(), interests.size(), timeoutMillis);
    }

    private long roomForAll() {
        results.reserve(interests.size() * EventLayout.NATIVE.bytes());
        return results.segment().address();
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
    }

    /** A stray would make the loop spin, and may have taken a watch's place among the results. */
    private int withoutStrays(int count) throws IOException {
        for (int i = 0; i < count; i++) {
            if (interests.isStray(EventLayout.NATIVE.data(results.segment(), i))) {
                interests.rebuild();
                return pollMillis(0);
            }
        }
        return count;
    }
}
