package io.tickloop.bench.plan;

import static io.tickloop.bench.plan.Contenders.CORE;
import static io.tickloop.bench.plan.Peer.FORK_JOIN_POOL;
import static io.tickloop.bench.plan.Peer.LIBEVENT_LOCKING;
import static io.tickloop.bench.plan.Peer.NETTY_EPOLL;
import static io.tickloop.bench.plan.Peer.NETTY_NIO;
import static io.tickloop.bench.plan.Peer.SCHEDULED_THREAD_POOL;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.timers.Burst;
import io.tickloop.bench.timers.Delays;
import io.tickloop.bench.timers.Producers;
import io.tickloop.bench.timers.WorkersBurst;
import java.time.Duration;
import java.util.List;

/** The rows in which other threads submit as fast as they can. */
record ProducerRows(Scale scale, Contenders contenders) {
    List<Row> all() {
        Burst timers = Burst.ofTimers(scale.of(2_000_000, 4_000), Delays.between(Duration.ZERO, Duration.ofMillis(1)));
        Burst tasks = Burst.ofTasks(scale.of(2_000_000, 4_000));
        return List.of(
                rate(
                        "producers-1",
                        "a thread adds a timer, cancelling the 1,000th last",
                        contenders.forTimers(producers(1), CORE, Peer.onJvmAnd(LIBEVENT_LOCKING))),
                rate(
                        "producers-4",
                        "4 threads each add a timer, cancelling the 1,000th last",
                        contenders.forTimers(producers(4), CORE, FORK_JOIN_POOL)),
                rate(
                        "burst",
                        "a thread adds 2,000,000 at 0-1 ms, until all have fired",
                        contenders.forTimers(timers, CORE, Peer.onJvmAnd())),
                rate(
                        "tasks",
                        "a thread gives the loop 2,000,000 tasks, until all have run",
                        contenders.forTimers(tasks, CORE, NETTY_NIO)),
                rate(
                        "executor-producers",
                        "producers-1 through a ScheduledExecutorService",
                        contenders.forExecutors(producers(1), SCHEDULED_THREAD_POOL, FORK_JOIN_POOL, NETTY_EPOLL)),
                rate(
                        "executor-burst",
                        "burst through a ScheduledExecutorService",
                        contenders.forExecutors(timers, NETTY_EPOLL)),
                rate(
                        "executor-workers",
                        "executor-burst on two workers",
                        contenders.onWorkers(new WorkersBurst(timers.count(), timers.delays()), 2)),
                rate(
                        "executor-tasks",
                        "tasks through a ScheduledExecutorService",
                        contenders.forExecutors(tasks, FORK_JOIN_POOL, NETTY_NIO)),
                rate(
                        "netty-timer-producers",
                        "producers-1 through Netty's Timer",
                        contenders.forNettyTimers(producers(1))));
    }

    private Producers producers(int threads) {
        return new Producers(threads, scale.of(2_000_000, 8_000), Delays.of(Duration.ofSeconds(30)));
    }

    private static Row rate(String name, String description, List<Contender> field) {
        return new Row(name, description, field, Metric.RATE);
    }
}
