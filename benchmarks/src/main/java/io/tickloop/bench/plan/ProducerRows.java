package io.tickloop.bench.plan;

import static io.tickloop.bench.plan.Contenders.CORE;
import static io.tickloop.bench.plan.Peer.FORK_JOIN_POOL;
import static io.tickloop.bench.plan.Peer.HASHED_WHEEL_TIMER;
import static io.tickloop.bench.plan.Peer.LIBEVENT_LOCKING;
import static io.tickloop.bench.plan.Peer.NETTY_EPOLL;
import static io.tickloop.bench.plan.Peer.NETTY_NIO;
import static io.tickloop.bench.plan.Peer.SCHEDULED_THREAD_POOL;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Setup;
import io.tickloop.bench.timers.Burst;
import io.tickloop.bench.timers.Delays;
import io.tickloop.bench.timers.Producers;
import io.tickloop.bench.timers.WorkersBurst;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The rows in which other threads submit as fast as they can. */
record ProducerRows(Scale scale, Contenders contenders) {
    private static final Delays TIMEOUT = Delays.of(Duration.ofSeconds(30));

    List<Row> all() {
        return Stream.of(oneProducer(), severalProducers(), bursts())
                .flatMap(List::stream)
                .toList();
    }

    private List<Row> oneProducer() {
        Producers job = producers(Producers.Kind.PLATFORM, 1);
        return List.of(
                rate(
                        "producers-1",
                        "a thread adds a timer, cancelling the 1,000th last",
                        contenders.forTimers(job, CORE, HASHED_WHEEL_TIMER, NETTY_EPOLL, LIBEVENT_LOCKING)),
                rate(
                        "executor-producers",
                        "producers-1 through a ScheduledExecutorService",
                        contenders.forExecutors(job, SCHEDULED_THREAD_POOL, FORK_JOIN_POOL, NETTY_EPOLL)));
    }

    /** The best three peers of {@code producers-2} are about level, so the rows after it take only those that fit. */
    private List<Row> severalProducers() {
        Producers two = producers(Producers.Kind.PLATFORM, 2);
        Producers virtual = producers(Producers.Kind.VIRTUAL, scale.of(1_000, 4));
        return List.of(
                rate(
                        "producers-2",
                        "2 threads each add a timer, cancelling the 1,000th last",
                        contenders.forTimers(two, CORE, Peer.onJvmAnd(FORK_JOIN_POOL))),
                rate(
                        "producers-virtual",
                        "1,000 virtual threads do the same",
                        contenders.forTimers(virtual, CORE, FORK_JOIN_POOL)),
                rate(
                        "executor-producers-2",
                        "producers-2 through a ScheduledExecutorService",
                        contenders.forExecutors(two, NETTY_EPOLL)),
                rate("workers-producers-2", "executor-producers-2 with two workers", contenders.onWorkers(two, 2)),
                rate(
                                "netty-timer-producers-2",
                                "producers-2 through Netty's Timer",
                                contenders.forNettyTimers(two, HASHED_WHEEL_TIMER, NETTY_EPOLL))
                        .compares(Setup.GIVEN_BASE, Setup.CORE));
    }

    private Producers producers(Producers.Kind kind, int threads) {
        return new Producers(kind, threads, scale.of(2_000_000, 8_000), TIMEOUT);
    }

    private List<Row> bursts() {
        int count = scale.of(2_000_000, 4_000);
        Delays delays = Delays.between(Duration.ZERO, Duration.ofMillis(1));
        Burst timers = Burst.ofTimers(count, delays);
        return List.of(
                rate(
                        "burst",
                        "a thread adds 2,000,000 at 0-1 ms, until all have fired",
                        contenders.forTimers(timers, CORE, HASHED_WHEEL_TIMER, NETTY_EPOLL)),
                rate(
                        "executor-burst",
                        "burst through a ScheduledExecutorService",
                        contenders.forExecutors(timers, NETTY_EPOLL)),
                rate(
                                "netty-timer-burst",
                                "burst through Netty's Timer",
                                contenders.forNettyTimers(timers, HASHED_WHEEL_TIMER))
                        .compares(Setup.GIVEN_BASE, Setup.CORE),
                rate(
                        "executor-workers",
                        "executor-burst on two workers",
                        contenders.onWorkers(new WorkersBurst(count, delays), 2)),
                rate(
                        "executor-tasks",
                        "a thread gives an executor 2,000,000 tasks, until all have run",
                        contenders.forExecutors(Burst.ofTasks(count), FORK_JOIN_POOL, NETTY_NIO)));
    }

    private static Row rate(String name, String description, List<Contender> field) {
        return new Row(name, description, field, Metric.RATE);
    }
}
