package io.tickloop.bench.plan;

import static io.tickloop.bench.plan.Group.JVM;
import static io.tickloop.bench.plan.Peer.FORK_JOIN_POOL;
import static io.tickloop.bench.plan.Peer.HASHED_WHEEL_TIMER;
import static io.tickloop.bench.plan.Peer.LIBEVENT_LOCKING;
import static io.tickloop.bench.plan.Peer.NETTY_EPOLL;
import static io.tickloop.bench.plan.Peer.NETTY_NIO;
import static io.tickloop.bench.plan.Peer.SCHEDULED_THREAD_POOL;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.timers.Burst;
import io.tickloop.bench.timers.Delays;
import io.tickloop.bench.timers.Producers;
import java.time.Duration;
import java.util.List;

/** The rows in which other threads submit as fast as they can. */
record ProducerRows(Scale scale, Contenders contenders) {
    List<Row> all() {
        return List.of(
                producers(1, 1.4),
                producers(4, 1.2),
                withTimeout(),
                burst(),
                tasks(),
                executorProducers(),
                executorBurst(),
                executorTasks(),
                nettyTimerProducers());
    }

    private Producers addsAndCancels(int threads) {
        return new Producers(threads, scale.of(2_000_000, 8_000), Delays.of(Duration.ofSeconds(30)));
    }

    private Burst shortTimers() {
        return Burst.ofTimers(scale.of(2_000_000, 4_000), Delays.between(Duration.ZERO, Duration.ofMillis(1)));
    }

    private Burst plainTasks() {
        return Burst.ofTasks(scale.of(2_000_000, 4_000));
    }

    private Row producers(int threads, double factor) {
        List<Contender> field = contenders.forTimers(
                addsAndCancels(threads),
                SCHEDULED_THREAD_POOL,
                FORK_JOIN_POOL,
                HASHED_WHEEL_TIMER,
                NETTY_EPOLL,
                LIBEVENT_LOCKING);
        String description = (threads == 1 ? "a thread adds" : threads + " threads each add")
                + " a timer, cancelling the 1,000th last";
        return new Row("producers-" + threads, description, Metric.RATE, field).beats(JVM, factor);
    }

    private Row withTimeout() {
        String description = "producers-4 with futures, each of which gets a deadline and completes in time";
        return new Row("with-timeout", description, Metric.RATE, contenders.forFutures(addsAndCancels(4)))
                .beats(JVM, 1);
    }

    private Row burst() {
        List<Contender> field = contenders.forTimers(
                shortTimers(), SCHEDULED_THREAD_POOL, HASHED_WHEEL_TIMER, NETTY_NIO, NETTY_EPOLL, LIBEVENT_LOCKING);
        return new Row("burst", "a thread adds 2,000,000 at 0-1 ms, until all have fired", Metric.RATE, field)
                .beats(JVM, 0.9);
    }

    private Row tasks() {
        List<Contender> field = contenders.forTimers(plainTasks(), FORK_JOIN_POOL, NETTY_NIO, NETTY_EPOLL);
        return new Row("tasks", "a thread gives the loop 2,000,000 tasks, until all have run", Metric.RATE, field)
                .beats(JVM, 1.3);
    }

    private Row executorProducers() {
        List<Contender> field = contenders.forExecutors(addsAndCancels(1), SCHEDULED_THREAD_POOL, NETTY_EPOLL);
        return new Row("executor-producers", "producers-1 through a ScheduledExecutorService", Metric.RATE, field)
                .beats(JVM, 1.2);
    }

    private Row nettyTimerProducers() {
        List<Contender> field = contenders.forNettyTimers(addsAndCancels(1));
        return new Row("netty-timer-producers", "producers-1 through Netty's Timer", Metric.RATE, field).beats(JVM, 1);
    }

    private Row executorBurst() {
        List<Contender> field = contenders.forExecutors(shortTimers(), NETTY_NIO, NETTY_EPOLL);
        return new Row("executor-burst", "burst through a ScheduledExecutorService", Metric.RATE, field)
                .beats(JVM, 0.7);
    }

    private Row executorTasks() {
        List<Contender> field =
                contenders.forExecutors(plainTasks(), SCHEDULED_THREAD_POOL, FORK_JOIN_POOL, NETTY_NIO, NETTY_EPOLL);
        return new Row("executor-tasks", "tasks through a ScheduledExecutorService", Metric.RATE, field).beats(JVM, 1);
    }
}
