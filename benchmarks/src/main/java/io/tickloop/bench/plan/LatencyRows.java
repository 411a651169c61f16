package io.tickloop.bench.plan;

import static io.tickloop.bench.plan.Contenders.BOTH;
import static io.tickloop.bench.plan.Contenders.CORE;
import static io.tickloop.bench.plan.Peer.HASHED_WHEEL_TIMER;
import static io.tickloop.bench.plan.Peer.LIBEVENT_PRECISE;
import static io.tickloop.bench.plan.Peer.NETTY_EPOLL;
import static io.tickloop.bench.plan.Peer.SCHEDULED_THREAD_POOL;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Rounds;
import io.tickloop.bench.measure.Setup;
import io.tickloop.bench.timers.Delays;
import io.tickloop.bench.timers.FirstTimer;
import io.tickloop.bench.timers.Lateness;
import io.tickloop.bench.timers.Paced;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** The rows on how late timers fire. */
record LatencyRows(Scale scale, Contenders contenders) {
    private static final Delays SHORT = Delays.between(Duration.ZERO, Duration.ofMillis(10));

    List<Row> all() {
        return List.of(
                lateness(
                        "lateness-1ms",
                        "one timer of 1 ms at a time",
                        contenders.forTimers(series(1_000, 1_000), BOTH, Peer.onJvmAnd(LIBEVENT_PRECISE))),
                lateness(
                        "lateness-10ms",
                        "one timer of 10 ms at a time",
                        contenders.forTimers(series(10_000, 340), BOTH, NETTY_EPOLL)),
                lateness(
                                "lateness-channel",
                                "one timer of 0.1 ms at a time, on a loop that also watches a channel",
                                contenders.besideChannel(series(100, 1_000)))
                        .compares(Setup.POLL, Setup.LINUX),
                paced("paced-100k", 100_000, CORE, SCHEDULED_THREAD_POOL, HASHED_WHEEL_TIMER),
                paced("paced-1m", 1_000_000, BOTH, HASHED_WHEEL_TIMER, NETTY_EPOLL),
                paced("paced-4m", 4_000_000, CORE, HASHED_WHEEL_TIMER),
                pacedTolerant(),
                warmUp(),
                firstTimer());
    }

    private Lateness series(int micros, int timers) {
        return new Lateness(Delays.of(Duration.ofNanos(micros * 1_000L)), scale.of(timers, 2));
    }

    private static Row lateness(String name, String description, List<Contender> field) {
        return new Row(name, description, field, Metric.P50, Metric.P99);
    }

    /** A round lasts half a second. */
    private Paced pacedAt(int perSecond) {
        return new Paced(scale.of(perSecond / 2, 500), Duration.ofSeconds(1).toNanos() / perSecond, SHORT);
    }

    private Row paced(String name, int perSecond, List<Setup> setups, Peer... peers) {
        String description = String.format(Locale.ROOT, "a thread adds %,d timers of 0-10 ms a second", perSecond);
        List<Contender> field = contenders.forTimers(pacedAt(perSecond), setups, peers);
        return new Row(name, description, field, Metric.P50, Metric.P99, Metric.CPU);
    }

    /** The tolerance is as long as the tick of {@code HashedWheelTimer}. */
    private Row pacedTolerant() {
        List<Contender> field = contenders.forTimers(pacedAt(1_000_000), List.of(Setup.TOLERANT), HASHED_WHEEL_TIMER);
        return new Row("paced-tolerant", "paced-1m with a tolerance of 1 ms", field, Metric.CPU, Metric.WAKE_UPS);
    }

    private Row warmUp() {
        List<Contender> field = contenders.forTimers(pacedAt(1_000_000), BOTH, HASHED_WHEEL_TIMER, NETTY_EPOLL);
        return new Row("warm-up", "the p99 in a new JVM's first half second of paced-1m", field, Metric.P99)
                .with(Rounds.FIRST);
    }

    private Row firstTimer() {
        List<Contender> field = contenders.forTimers(new FirstTimer(), BOTH, Peer.onJvmAnd());
        return new Row("first-timer", "from creating a new JVM's scheduler to its first timer", field, Metric.START)
                .with(Rounds.FIRST);
    }
}
