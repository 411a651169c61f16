package io.tickloop.bench.plan;

import java.util.Locale;
import java.util.stream.Stream;

/** The timers of other libraries. To keep a run short, a row leaves out most that are far from the best at it. */
public enum Peer {
    SCHEDULED_THREAD_POOL,
    FORK_JOIN_POOL,
    HASHED_WHEEL_TIMER,
    NETTY_NIO,
    NETTY_EPOLL,
    LIBEVENT_COMMON,
    LIBEVENT_LOCKING,
    LIBEVENT_PRECISE,
    LIBEV;

    /** The three schedulers that a JVM program is most likely to use, and some more peers. */
    static Peer[] onJvmAnd(Peer... more) {
        return Stream.concat(Stream.of(SCHEDULED_THREAD_POOL, HASHED_WHEEL_TIMER, NETTY_EPOLL), Stream.of(more))
                .toArray(Peer[]::new);
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
