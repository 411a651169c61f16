package io.tickloop.bench.plan;

import java.util.Locale;

/** The timers of other libraries. To keep a run short, a row leaves out most that are far from the best at it. */
enum Peer {
    SCHEDULED_THREAD_POOL,
    FORK_JOIN_POOL,
    HASHED_WHEEL_TIMER,
    NETTY_NIO,
    NETTY_EPOLL,
    LIBEVENT_HEAP,
    LIBEVENT_COMMON,
    LIBEVENT_LOCKING,
    LIBEVENT_PRECISE,
    LIBEV;

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
