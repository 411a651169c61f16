package io.tickloop.bench.plan;

import static io.tickloop.bench.plan.Contenders.usualAnd;
import static io.tickloop.bench.plan.Group.HEAP;
import static io.tickloop.bench.plan.Group.JVM;
import static io.tickloop.bench.plan.Group.LINUX;
import static io.tickloop.bench.plan.Group.only;
import static io.tickloop.bench.plan.Peer.FORK_JOIN_POOL;
import static io.tickloop.bench.plan.Peer.HASHED_WHEEL_TIMER;
import static io.tickloop.bench.plan.Peer.LIBEV;
import static io.tickloop.bench.plan.Peer.LIBEVENT_COMMON;
import static io.tickloop.bench.plan.Peer.LIBEVENT_HEAP;
import static io.tickloop.bench.plan.Peer.NETTY_EPOLL;
import static io.tickloop.bench.plan.Peer.SCHEDULED_THREAD_POOL;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Setup;
import io.tickloop.bench.queues.QueueJob;
import io.tickloop.bench.timers.Delays;
import io.tickloop.bench.timers.Expiry;
import io.tickloop.bench.timers.Footprint;
import io.tickloop.bench.timers.Upkeep;
import io.tickloop.bench.timers.Upkeep.Change;
import io.tickloop.bench.timers.Upkeep.Pick;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** The rows on what timers cost when one thread uses them. */
record TimerRows(Scale scale, Contenders contenders) {
    private static final Delays EQUAL = Delays.of(Duration.ofSeconds(30));
    private static final Delays MIXED = Delays.between(Duration.ofSeconds(10), Duration.ofSeconds(60));
    private static final Group COMMON = only(Setup.COMMON);
    private static final Group CACHED = only(Setup.CACHED);

    List<Row> all() {
        return List.of(
                resetFew(),
                resetMany(),
                resetRandom(),
                resetSteady(),
                churn(),
                expire(),
                expireScattered(),
                footprint(),
                equalTimeouts("1k", 1_000),
                equalTimeouts("10k", 10_000),
                equalTimeouts("100k", 100_000),
                equalTimeouts("1m", 1_000_000),
                queue("move", "give a random one a new deadline"),
                queue("hold", "take the first and add it again"));
    }

    private int million() {
        return scale.of(1_000_000, 2_000);
    }

    private Upkeep upkeep(Change change, Pick pick, int pending, Delays delays, int operations) {
        return new Upkeep(change, pick, scale.of(pending, 1_000), delays, scale.of(operations, 3_000), 0);
    }

    private Row resetFew() {
        Upkeep job = upkeep(Change.RESET, Pick.RANDOM, 10_000, EQUAL, 2_000_000);
        List<Contender> field =
                contenders.forTimers(job, SCHEDULED_THREAD_POOL, HASHED_WHEEL_TIMER, NETTY_EPOLL, LIBEV);
        return new Row("reset-10k", "10,000 pending; push a random one out to 30 s", Metric.CPU, field)
                .beats(JVM, 2.2)
                .allocatesNothing();
    }

    private Row resetMany() {
        Upkeep job = upkeep(Change.RESET, Pick.RANDOM, 1_000_000, EQUAL, 1_000_000);
        List<Contender> field = contenders.forTimers(
                job,
                usualAnd(Setup.COMMON, Setup.CACHED),
                SCHEDULED_THREAD_POOL,
                HASHED_WHEEL_TIMER,
                NETTY_EPOLL,
                LIBEVENT_HEAP,
                LIBEV);
        return new Row("reset-1m", "1,000,000 pending; push a random one out to 30 s", Metric.CPU, field)
                .compares(COMMON, HEAP)
                .compares(CACHED, LINUX)
                .beats(JVM, 2.5)
                .beats(only(LIBEVENT_HEAP), 2)
                .beats(CACHED, Metric.CPU, only(LIBEV), 1)
                .allocatesNothing();
    }

    private Row resetRandom() {
        Upkeep job = upkeep(Change.RESET, Pick.RANDOM, 1_000_000, MIXED, 1_000_000);
        List<Contender> field = contenders.forTimers(job, HASHED_WHEEL_TIMER, LIBEV);
        return new Row("reset-random-1m", "1,000,000 pending; reset a random one to 10-60 s", Metric.CPU, field)
                .beats(JVM, 2.5)
                .allocatesNothing();
    }

    /**
     * A round lasts one timeout, so each entry that was re-armed lazily surfaces in it, once for about three resets.
     */
    private Row resetSteady() {
        int pending = scale.of(200_000, 2_000);
        Duration timeout = scale.millis(1_000, 30);
        int operations = 3 * pending;
        Upkeep job = new Upkeep(
                Change.RESET, Pick.SHUFFLED, pending, Delays.of(timeout), operations, timeout.toNanos() / operations);
        List<Contender> field =
                contenders.forTimers(job, usualAnd(Setup.COMMON), HASHED_WHEEL_TIMER, LIBEVENT_COMMON, LIBEV);
        return new Row("reset-steady", "200,000 timeouts of 1 s, each reset three times a second", Metric.CPU, field)
                .compares(COMMON, HEAP)
                .compares(COMMON, only(LIBEVENT_COMMON));
    }

    private Row churn() {
        Upkeep job = upkeep(Change.REPLACE, Pick.RANDOM, 1_000_000, MIXED, 1_000_000);
        List<Contender> field = contenders.forTimers(job, FORK_JOIN_POOL, HASHED_WHEEL_TIMER, NETTY_EPOLL, LIBEV);
        return new Row(
                        "churn-1m",
                        "1,000,000 pending; cancel a random one, add a new one at 10-60 s",
                        Metric.CPU,
                        field)
                .beats(JVM, 1.2);
    }

    private Expiry expiry(Expiry.Layout layout) {
        return new Expiry(million(), Delays.between(Duration.ZERO, scale.millis(100, 5)), layout);
    }

    private Row expire() {
        Expiry job = expiry(Expiry.Layout.AS_COLLECTED);
        List<Contender> field =
                contenders.forTimers(job, SCHEDULED_THREAD_POOL, HASHED_WHEEL_TIMER, NETTY_EPOLL, LIBEV);
        return new Row("expire-1m", "fire 1,000,000 that come due within 100 ms", Metric.CPU, field)
                .beats(only(HASHED_WHEEL_TIMER), 0.75)
                .beats(HEAP, Metric.CPU, Group.ORDERED_JVM, 1.8)
                .allocatesNothing();
    }

    private Row expireScattered() {
        List<Contender> field = contenders.forTimers(expiry(Expiry.Layout.AS_ADDED), HASHED_WHEEL_TIMER);
        return new Row("expire-scattered-1m", "fire 1,000,000 that lie in memory in order of add", Metric.CPU, field);
    }

    private Row footprint() {
        Footprint job = new Footprint(million(), EQUAL);
        List<Contender> field = contenders.forTimers(job, usualAnd(Setup.COMMON), HASHED_WHEEL_TIMER, LIBEV);
        return new Row("footprint", "heap bytes for each of 1,000,000 pending timers", Metric.FOOTPRINT, field)
                .limits(Metric.FOOTPRINT, 80, "80 B or less");
    }

    private Row equalTimeouts(String size, int pending) {
        Upkeep job = upkeep(Change.REPLACE, Pick.OLDEST, pending, EQUAL, 1_000_000);
        String description =
                String.format(Locale.ROOT, "%,d equal timeouts; cancel the oldest, add a new one", pending);
        return new Row("equal-" + size, description, Metric.CPU, contenders.forTimers(job, usualAnd(Setup.COMMON)))
                .compares(COMMON, HEAP);
    }

    private Row queue(String method, String what) {
        List<Contender> field = contenders.forQueues(new QueueJob(method, million(), scale.millis(400, 10)));
        return new Row("queue-" + method + "-1m", "the queue alone, 1,000,000 nodes; " + what, Metric.TIME, field)
                .compares(only(Contenders.BARE_WHEEL), only(Contenders.BARE_HEAP));
    }
}
