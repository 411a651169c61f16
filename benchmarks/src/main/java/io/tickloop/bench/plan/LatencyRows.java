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
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The rows on how late timers fire. */
record LatencyRows(Scale scale, Contenders contenders) {
    List<Row> all() {
        return List.of(
                lateness("0.1", 250, usualAnd(Setup.POLL)).compares(only(Setup.POLL), LINUX),
                lateness("1", 250, USUAL, HASHED_WHEEL_TIMER),
                lateness("1.5", 250, USUAL),
                lateness("10", 600, USUAL));
    }

    private Row lateness(String millis, int roundMillis, List<Setup> setups, Peer... morePeers) {
        Duration delay = Duration.ofNanos(Math.round(Double.parseDouble(millis) * 1e6));
        Lateness job = new Lateness(Delays.of(delay), scale.millis(roundMillis, 3));
        Peer[] peers = Stream.concat(
                        Stream.of(morePeers), Stream.of(SCHEDULED_THREAD_POOL, NETTY_EPOLL, LIBEVENT_PRECISE))
                .toArray(Peer[]::new);
        List<Contender> field = contenders.forTimers(job, setups, peers);
        return new Row("lateness-" + millis + "ms", "one timer of " + millis + " ms at a time", Metric.P50, field)
                .alsoShows(Metric.P99)
                .beats(JVM, 3)
                .beats(LINUX, Metric.P99, JVM, 1)
                .limits(Metric.LOAD, 50, "no spinning (under half a core)")
                .limits(Metric.EARLY, 0, "none early");
    }
}
