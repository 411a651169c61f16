package io.tickloop.bench.plan;

import static io.tickloop.bench.plan.Contenders.BOTH;
import static io.tickloop.bench.plan.Contenders.CORE;
import static io.tickloop.bench.plan.Peer.FORK_JOIN_POOL;
import static io.tickloop.bench.plan.Peer.HASHED_WHEEL_TIMER;
import static io.tickloop.bench.plan.Peer.LIBEVENT_PRECISE;
import static io.tickloop.bench.plan.Peer.NETTY_EPOLL;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Rounds;
import io.tickloop.bench.measure.Setup;
import io.tickloop.bench.timers.Delays;
import io.tickloop.bench.timers.FirstAdds;
import io.tickloop.bench.timers.FirstTimer;
import io.tickloop.bench.timers.Lateness;
import io.tickloop.bench.timers.Paced;
import java.time.Duration;
import java.util.List;

/** The rows on how late timers fire, and on a new JVM. */
record LatencyRows(Scale scale, Contenders contenders) {
    private static final Delays SHORT = Delays.between(Duration.ZERO, Duration.ofMillis(10));

    List<Row> all() {
        return List.of(
                lateness(
                        "lateness-1ms",
                        "one timer of 1 ms at a time",
                        contenders.forTimers(series(1_000, 1_000), BOTH, Peer.onJvmAnd(LIBEVENT_PRECISE))),
                lateness(
                                "lateness-channel",
                                "one timer of 0.1 ms at a time, on a loop that also watches a channel",
                                contenders.besideChannel(series(100, 1_000)))
                        .compares(Setup.POLL, Setup.LINUX),
                paced(),
                pacedTolerant(),
                warmUp(),
                firstTimer(),
                firstTimeouts());
    }

    private Lateness series(int micros, int timers) {
        return new Lateness(Delays.of(Duration.ofNanos(micros * 1_000L)), scale.of(timers, 2));
    }

    private static Row lateness(String name, String description, List<Contender> field) {
        return new Row(name, description, field, Metric.P50, Metric.P99).onNewHeap();
    }

    /** A million timers a second, for half a second. */
    private Paced pacedJob() {
        return new Paced(scale.of(500_000, 500), 1_000, SHORT);
    }

    /** One stall decides the p99 of a round, so a process has three. */
    private Row paced() {
        List<Contender> field = contenders.forTimers(pacedJob(), CORE, HASHED_WHEEL_TIMER, NETTY_EPOLL);
        return new Row(
                        "paced-1m",
                        "a thread adds 1,000,000 timers of 0-10 ms a second",
                        field,
                        Metric.P50,
                        Metric.P99,
                        Metric.CPU)
                .with(Rounds.USUAL.atLeast(3));
    }

    /** The tolerance is as long as the tick of {@code HashedWheelTimer}. */
    private Row pacedTolerant() {
        List<Contender> field = contenders.forTimers(pacedJob(), List.of(Setup.TOLERANT), HASHED_WHEEL_TIMER);
        return new Row("paced-tolerant", "paced-1m with a tolerance of 1 ms", field, Metric.CPU, Metric.WAKE_UPS);
    }

    private Row warmUp() {
        List<Contender> field = contenders.forTimers(pacedJob(), CORE, HASHED_WHEEL_TIMER, NETTY_EPOLL);
        return new Row("warm-up", "the p99 in a new JVM's first half second of paced-1m", field, Metric.P99)
                .with(Rounds.FIRST);
    }

    private Row firstTimer() {
        List<Contender> field = contenders.forTimers(new FirstTimer(), BOTH, Peer.onJvmAnd(FORK_JOIN_POOL));
        return new Row("first-timer", "from creating a new JVM's scheduler to its first timer", field, Metric.START)
                .with(Rounds.FIRST);
    }

    private Row firstTimeouts() {
        FirstAdds job = new FirstAdds(scale.of(100_000, 1_000), Delays.of(Duration.ofSeconds(30)));
        List<Contender> field = contenders.forNettyTimers(job, HASHED_WHEEL_TIMER);
        return new Row("netty-timer-start", "a new JVM adds 100,000 timeouts to Netty's Timer", field, Metric.START)
                .compares(Setup.GIVEN_BASE, Setup.CORE)
                .with(Rounds.FIRST);
    }
}
