package io.tickloop.bench.plan;

import static io.tickloop.bench.plan.Contenders.CORE;
import static io.tickloop.bench.plan.Peer.FORK_JOIN_POOL;
import static io.tickloop.bench.plan.Peer.HASHED_WHEEL_TIMER;
import static io.tickloop.bench.plan.Peer.LIBEV;
import static io.tickloop.bench.plan.Peer.LIBEVENT_COMMON;
import static io.tickloop.bench.plan.Peer.LIBEVENT_HEAP;
import static io.tickloop.bench.plan.Peer.NETTY_EPOLL;
import static io.tickloop.bench.plan.Peer.SCHEDULED_THREAD_POOL;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Rounds;
import io.tickloop.bench.measure.Setup;
import io.tickloop.bench.timers.Delays;
import io.tickloop.bench.timers.Expiry;
import io.tickloop.bench.timers.Footprint;
import io.tickloop.bench.timers.Pause;
import io.tickloop.bench.timers.Upkeep;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** The rows on what timers cost when one thread uses them. The backend has no part in that, so only one runs. */
record TimerRows(Scale scale, Contenders contenders) {
    private static final Delays TIMEOUT = Delays.of(Duration.ofSeconds(30));

    List<Row> all() {
        return List.of(
                resetFew(),
                resetMany(),
                resetSteady(),
                equalTimeouts(),
                expire(),
                expireScattered(),
                footprint(),
                executorFootprint(),
                pause(Pause.Source.CALLBACKS, 0, "equal deadlines, changed by callbacks"),
                pause(Pause.Source.THREAD, 100, "deadlines 100 ns apart, changed by another thread"));
    }

    private int million() {
        return scale.of(1_000_000, 2_000);
    }

    private Upkeep upkeep(Upkeep.Change change, int pending, int operations) {
        return new Upkeep(change, scale.of(pending, 1_000), TIMEOUT, scale.of(operations, 3_000), 0);
    }

    private Row resetFew() {
        Upkeep job = upkeep(Upkeep.Change.RESET_RANDOM, 10_000, 2_000_000);
        List<Contender> field = contenders.forTimers(job, CORE, Peer.onJvmAnd(LIBEV));
        return new Row("reset-10k", "10,000 pending; push a random one out to 30 s", field, Metric.CPU);
    }

    private Row resetMany() {
        Upkeep job = upkeep(Upkeep.Change.RESET_RANDOM, 1_000_000, 1_000_000);
        List<Contender> field =
                contenders.forTimers(job, List.of(Setup.CORE, Setup.CACHED), Peer.onJvmAnd(LIBEVENT_HEAP, LIBEV));
        return new Row("reset-1m", "1,000,000 pending; push a random one out to 30 s", field, Metric.CPU)
                .compares(Setup.CACHED, Setup.CORE);
    }

    /**
     * A round lasts one timeout, so each entry that was re-armed lazily surfaces in it, once for about three resets.
     */
    private Row resetSteady() {
        int pending = scale.of(200_000, 2_000);
        Duration timeout = scale.millis(1_000, 30);
        int operations = 3 * pending;
        Upkeep job = new Upkeep(
                Upkeep.Change.RESET_SHUFFLED, pending, Delays.of(timeout), operations, timeout.toNanos() / operations);
        return ofQueues(
                "reset-steady", "200,000 timeouts of 1 s, each reset three times a second", job, LIBEVENT_COMMON);
    }

    private Row equalTimeouts() {
        Upkeep job = upkeep(Upkeep.Change.REPLACE_OLDEST, 1_000_000, 1_000_000);
        return ofQueues("equal-1m", "1,000,000 equal timeouts; cancel the oldest, add a new one", job);
    }

    private Row ofQueues(String name, String description, Upkeep job, Peer... peers) {
        List<Setup> setups = List.of(Setup.CORE, Setup.HEAP, Setup.COMMON);
        return new Row(name, description, contenders.forTimers(job, setups, peers), Metric.CPU)
                .compares(Setup.COMMON, Setup.HEAP)
                .compares(Setup.CORE, Setup.HEAP);
    }

    private Expiry expiry(Expiry.Layout layout) {
        return new Expiry(million(), Delays.between(Duration.ZERO, scale.millis(100, 5)), layout);
    }

    private Row expire() {
        List<Contender> field = contenders.forTimers(
                expiry(Expiry.Layout.AS_COLLECTED), List.of(Setup.CORE, Setup.HEAP), Peer.onJvmAnd(LIBEV));
        return new Row("expire-1m", "fire 1,000,000 that come due within 100 ms", field, Metric.CPU)
                .compares(Setup.CORE, Setup.HEAP);
    }

    private Row expireScattered() {
        List<Contender> field = contenders.forTimers(expiry(Expiry.Layout.AS_ADDED), CORE, HASHED_WHEEL_TIMER);
        return new Row("expire-scattered-1m", "fire 1,000,000 that lie in memory in order of add", field, Metric.CPU);
    }

    private Row footprint() {
        List<Contender> field =
                contenders.forTimers(new Footprint(million(), TIMEOUT), CORE, HASHED_WHEEL_TIMER, LIBEV);
        return new Row("footprint", "heap bytes for each of 1,000,000 pending timers", field, Metric.FOOTPRINT)
                .with(Rounds.FIRST);
    }

    private Row executorFootprint() {
        List<Contender> field = contenders.forExecutors(
                new Footprint(million(), TIMEOUT), SCHEDULED_THREAD_POOL, FORK_JOIN_POOL, NETTY_EPOLL);
        return new Row(
                        "executor-footprint",
                        "heap bytes for each of 1,000,000 scheduled tasks",
                        field,
                        Metric.FOOTPRINT)
                .with(Rounds.FIRST);
    }

    private Row pause(Pause.Source source, long spacing, String how) {
        return new Row(
                "pause-" + source.name().toLowerCase(Locale.ROOT),
                "the longest turn among 1,000,000 timers with " + how,
                contenders.forPauses(new Pause(million(), spacing, source)),
                Metric.TURN);
    }
}
