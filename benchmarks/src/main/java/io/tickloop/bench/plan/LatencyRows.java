package io.tickloop.bench.plan;

import static io.tickloop.bench.plan.Contenders.USUAL;
import static io.tickloop.bench.plan.Contenders.usualAnd;
import static io.tickloop.bench.plan.Group.JVM;
import static io.tickloop.bench.plan.Group.LINUX;
import static io.tickloop.bench.plan.Group.only;
import static io.tickloop.bench.plan.Peer.HASHED_WHEEL_TIMER;
import static io.tickloop.bench.plan.Peer.LIBEVENT_PRECISE;
import static io.tickloop.bench.plan.Peer.NETTY_EPOLL;
import static io.tickloop.bench.plan.Peer.SCHEDULED_THREAD_POOL;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Setup;
import io.tickloop.bench.timers.Delays;
import io.tickloop.bench.timers.Lateness;
import io.tickloop.bench.timers.Paced;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The rows on how late timers fire. */
record LatencyRows(Scale scale, Contenders contenders) {
    private static final Delays SHORT = Delays.between(Duration.ZERO, Duration.ofMillis(10));

    List<Row> all() {
        return List.of(
                lateness("0.1", 5, usualAnd(Setup.POLL)).compares(only(Setup.POLL), LINUX),
                lateness("1", 3, USUAL, HASHED_WHEEL_TIMER),
                lateness("1.5", 3, USUAL),
                lateness("10", 1, USUAL),
                paced("100k", 100_000, 1, SCHEDULED_THREAD_POOL, HASHED_WHEEL_TIMER, NETTY_EPOLL),
                paced("1m", 1_000_000, 1, HASHED_WHEEL_TIMER, NETTY_EPOLL),
                paced("4m", 4_000_000, 3, HASHED_WHEEL_TIMER, NETTY_EPOLL),
                pacedTolerant());
    }

    /** A round has at least 1,000 timers, for the sake of its p99, so the longer delays have fewer rounds. */
    private Row lateness(String millis, int rounds, List<Setup> setups, Peer... morePeers) {
        Duration delay = Duration.ofNanos(Math.round(Double.parseDouble(millis) * 1e6));
        int timers = Math.max(1_000, (int) Duration.ofMillis(250).dividedBy(delay));
        Lateness job = new Lateness(Delays.of(delay), scale.of(timers, 2), scale.millis(300, 1));
        Peer[] peers = Stream.concat(
                        Stream.of(morePeers), Stream.of(SCHEDULED_THREAD_POOL, NETTY_EPOLL, LIBEVENT_PRECISE))
                .toArray(Peer[]::new);
        List<Contender> field = contenders.forTimers(job, setups, peers);
        return new Row("lateness-" + millis + "ms", "one timer of " + millis + " ms at a time", Metric.P50, field)
                .under(Conditions.longRounds(rounds))
                .alsoShows(Metric.P99)
                .beats(JVM, 3)
                .beats(LINUX, Metric.P99, JVM, 1)
                .limits(Metric.LOAD, 50, "no spinning (under half a core)")
                .limits(Metric.EARLY, 0, "none early");
    }

    /** A round lasts half a second. */
    private Paced pacedAt(int perSecond) {
        return new Paced(scale.of(perSecond / 2, 500), Duration.ofSeconds(1).toNanos() / perSecond, SHORT);
    }

    private Row paced(String size, int perSecond, double factor, Peer... peers) {
        String description = String.format(Locale.ROOT, "a thread adds %,d timers of 0-10 ms a second", perSecond);
        return new Row("paced-" + size, description, Metric.P50, contenders.forTimers(pacedAt(perSecond), peers))
                .alsoShows(Metric.P99)
                .alsoShows(Metric.CPU)
                .beats(LINUX, Metric.P99, JVM, factor)
                .limits(Metric.EARLY, 0, "none early");
    }

    /** The tolerance is as long as the tick of {@code HashedWheelTimer}. */
    private Row pacedTolerant() {
        List<Contender> field = contenders.forTolerance(pacedAt(1_000_000), Duration.ofMillis(1));
        return new Row("paced-tolerant", "paced-1m with a tolerance of 1 ms", Metric.CPU, field)
                .alsoShows(Metric.P99)
                .compares(Group.CORE, only(Setup.CORE))
                .compares(Group.CORE, Metric.WAKE_UPS, only(Setup.CORE))
                .compares(LINUX, only(Setup.LINUX))
                .compares(LINUX, Metric.WAKE_UPS, only(Setup.LINUX))
                .beats(only(HASHED_WHEEL_TIMER), 0.8)
                .limits(Metric.EARLY, 0, "none early");
    }
}
