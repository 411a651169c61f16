package io.tickloop.bench.plan;

import static io.tickloop.bench.plan.Contenders.CORE;
import static io.tickloop.bench.plan.Peer.FORK_JOIN_POOL;
import static io.tickloop.bench.plan.Peer.HASHED_WHEEL_TIMER;
import static io.tickloop.bench.plan.Peer.LIBEV;
import static io.tickloop.bench.plan.Peer.LIBEVENT_COMMON;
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
                footprint(),
                executorFootprint(),
                pause());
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
        List<Contender> field = contenders.forTimers(job, List.of(Setup.CORE, Setup.CACHED), Peer.onJvmAnd(LIBEV));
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
        List<Contender> field = contenders.forTimers(job, List.of(Setup.CORE, Setup.COMMON), LIBEVENT_COMMON);
        return new Row("reset-steady", "200,000 timeouts of 1 s, each reset three times a second", field, Metric.CPU)
                .compares(Setup.CORE, Setup.COMMON);
    }

    private Row equalTimeouts() {
        Upkeep job = upkeep(Upkeep.Change.REPLACE_OLDEST, 1_000_000, 1_000_000);
        List<Contender> field = contenders.forTimers(job, List.of(Setup.COMMON, Setup.HEAP));
        return new Row("equal-1m", "1,000,000 equal timeouts; cancel the oldest, add a new one", field, Metric.CPU)
                .compares(Setup.COMMON, Setup.HEAP);
    }

    private Row expire() {
        Expiry job = new Expiry(million(), Delays.between(Duration.ZERO, scale.millis(100, 5)));
        List<Contender> field =
                contenders.forTimers(job, List.of(Setup.CORE, Setup.CHANNEL, Setup.HEAP), Peer.onJvmAnd(LIBEV));
        return new Row("expire-1m", "fire 1,000,000 that come due within 100 ms", field, Metric.CPU)
                .compares(Setup.CHANNEL, Setup.CORE)
                .compares(Setup.CORE, Setup.HEAP);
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

    /** The deadlines are as dense as in {@code expire-1m}. */
    private Row pause() {
        String description =
                "the longest turn while a thread adds, postpones and cancels 1,000,000 timers, and they fire";
        return new Row("pause-1m", description, contenders.forPauses(new Pause(million(), 100)), Metric.TURN);
    }
}
