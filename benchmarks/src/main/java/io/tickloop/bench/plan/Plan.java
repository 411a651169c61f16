package io.tickloop.bench.plan;

import static io.tickloop.bench.plan.Group.JVM;
import static io.tickloop.bench.plan.Group.TICKLOOP;
import static io.tickloop.bench.plan.Group.only;

import io.tickloop.bench.c.Driver;
import io.tickloop.bench.io.Chain;
import io.tickloop.bench.io.Echo;
import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.queues.QueueJob;
import io.tickloop.bench.timers.Burst;
import io.tickloop.bench.timers.Delays;
import io.tickloop.bench.timers.Expiry;
import io.tickloop.bench.timers.Footprint;
import io.tickloop.bench.timers.Lateness;
import io.tickloop.bench.timers.Producers;
import io.tickloop.bench.timers.Upkeep;
import io.tickloop.bench.timers.Upkeep.Change;
import io.tickloop.bench.timers.Upkeep.Pick;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Every row, with its sizes and targets. */
public final class Plan {
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(30);
    private static final Delays EQUAL = Delays.of(IDLE_TIMEOUT);
    private static final Delays MIXED = Delays.between(Duration.ofSeconds(10), Duration.ofSeconds(60));

    private static final Group HEAP = only(Contenders.HEAP);
    private static final Group WHEEL = only(Contenders.WHEEL);
    private static final Group HASHED_WHEEL = only(Contenders.HASHED_WHEEL);

    private final Scale scale;
    private final Contenders contenders;
    private final int million;

    /** The C drivers are built under the given directory, when first needed. */
    public Plan(Scale scale, Path target) {
        this.scale = scale;
        contenders = new Contenders(Driver.libevent(target.resolve("c")), Driver.libev(target.resolve("c")));
        million = scale.of(1_000_000, 2_000);
    }

    public List<String> cLibraryVersions() {
        return List.of(contenders.libevent().version(), contenders.libev().version());
    }

    public List<Row> rows() {
        return List.of(
                resetFew(),
                resetMany(),
                resetRandom(),
                resetSteady(),
                churn(),
                expire(),
                expireScattered(),
                producers(1, 1.4),
                producers(4, 1.2),
                burst(),
                lateness("0.1", 250),
                lateness("1", 250),
                lateness("1.5", 250),
                lateness("10", 600),
                channelChain(),
                descriptorChain(),
                idleConnections(),
                footprint(),
                equalTimeouts("1k", 1_000),
                equalTimeouts("10k", 10_000),
                equalTimeouts("100k", 100_000),
                equalTimeouts("1m", 1_000_000),
                echo(),
                queue("move", "give a random one a new deadline"),
                queue("hold", "take the first and add it again"));
    }

    private Upkeep upkeep(Change change, Pick pick, int pending, Delays delays, int operations) {
        return new Upkeep(change, pick, scale.of(pending, 1_000), delays, scale.of(operations, 3_000), 0);
    }

    private Row resetFew() {
        Upkeep job = upkeep(Change.RESET, Pick.RANDOM, 10_000, EQUAL, 2_000_000);
        return new Row(
                        "reset-10k",
                        "10,000 pending; push a random one out to 30 s",
                        Metric.CPU,
                        contenders.onOneThread(job))
                .beats(JVM, 2.2)
                .allocatesNothing(TICKLOOP);
    }

    private Row resetMany() {
        Upkeep job = upkeep(Change.RESET, Pick.RANDOM, 1_000_000, EQUAL, 1_000_000);
        return new Row(
                        "reset-1m",
                        "1,000,000 pending; push a random one out to 30 s",
                        Metric.CPU,
                        contenders.onOneThreadAndCached(job))
                .beats(JVM, 2.5)
                .beats(only(Contenders.LIBEVENT_HEAP), 2)
                .beats(Group.CACHED, only(Contenders.LIBEV), 1)
                .allocatesNothing(TICKLOOP);
    }

    private Row resetRandom() {
        Upkeep job = upkeep(Change.RESET, Pick.RANDOM, 1_000_000, MIXED, 1_000_000);
        return new Row(
                        "reset-random-1m",
                        "1,000,000 pending; reset a random one to 10-60 s",
                        Metric.CPU,
                        contenders.onOneThread(job))
                .beats(JVM, 2.5)
                .allocatesNothing(TICKLOOP);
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
        return new Row(
                        "reset-steady",
                        "200,000 timeouts of 1 s, each reset three times a second",
                        Metric.CPU,
                        contenders.onOneThread(job))
                .compares(TICKLOOP, Metric.CPU, JVM)
                .compares(TICKLOOP, Metric.CPU, Group.LIBEVENT);
    }

    private Row churn() {
        Upkeep job = upkeep(Change.REPLACE, Pick.RANDOM, 1_000_000, MIXED, 1_000_000);
        return new Row(
                        "churn-1m",
                        "1,000,000 pending; cancel a random one, add a new one at 10-60 s",
                        Metric.CPU,
                        contenders.onOneThread(job))
                .beats(JVM, 1.2);
    }

    private Expiry expiry(Expiry.Layout layout) {
        return new Expiry(million, Delays.between(Duration.ZERO, scale.millis(100, 5)), layout);
    }

    private Row expire() {
        Expiry job = expiry(Expiry.Layout.AS_COLLECTED);
        return new Row(
                        "expire-1m",
                        "fire 1,000,000 that come due within 100 ms",
                        Metric.CPU,
                        contenders.onOneThread(job))
                .beats(HEAP, Group.ORDERED_JVM, 1.8)
                .beats(WHEEL, HASHED_WHEEL, 1)
                .allocatesNothing(HEAP)
                .allocatesNothing(WHEEL);
    }

    private Row expireScattered() {
        List<Contender> wheels = contenders.onOneThread(expiry(Expiry.Layout.AS_ADDED)).stream()
                .filter(WHEEL.members().or(HASHED_WHEEL.members()))
                .toList();
        return new Row("expire-scattered-1m", "fire 1,000,000 that lie in memory in order of add", Metric.CPU, wheels)
                .compares(WHEEL, Metric.CPU, HASHED_WHEEL);
    }

    private Row producers(int threads, double factor) {
        Producers job = new Producers(threads, scale.of(2_000_000, 8_000), EQUAL);
        String description = (threads == 1 ? "a thread adds" : threads + " threads each add")
                + " a timer, cancelling the 1,000th last";
        return new Row("producers-" + threads, description, Metric.RATE, contenders.withLibevent("locking", job))
                .beats(JVM, factor);
    }

    private Row burst() {
        Burst job = new Burst(2 * million, Delays.between(Duration.ZERO, Duration.ofMillis(1)));
        return new Row(
                        "burst",
                        "a thread adds 2,000,000 at 0-1 ms, until all have fired",
                        Metric.RATE,
                        contenders.withLibevent("locking", job))
                .beats(JVM, 1);
    }

    private Row lateness(String millis, int roundMillis) {
        Duration delay = Duration.ofNanos(Math.round(Double.parseDouble(millis) * 1e6));
        Lateness job = new Lateness(Delays.of(delay), scale.millis(roundMillis, 3));
        return new Row(
                        "lateness-" + millis + "ms",
                        "one timer of " + millis + " ms at a time",
                        Metric.P50,
                        contenders.forLateness(job))
                .beats(JVM, 3)
                .limits(Metric.LOAD, 50, "no spinning (under half a core)")
                .limits(Metric.EARLY, 0, "none early");
    }

    private Chain chain() {
        return new Chain(scale.of(1_000, 50), scale.of(100, 5), scale.of(150_000, 1_000), IDLE_TIMEOUT);
    }

    private Row channelChain() {
        return new Row(
                        "io-chain-channels",
                        "1,000 socket pairs as channels, 100 active; pass a byte on",
                        Metric.TIME,
                        contenders.onChannels(chain()))
                .beats(only("selector"), 1);
    }

    private Row descriptorChain() {
        return new Row(
                        "io-chain-raw",
                        "1,000 socket pairs as descriptors, 100 active; pass a byte on",
                        Metric.TIME,
                        contenders.onDescriptors(chain()))
                .beats(Group.LIBEVENT, 0.95)
                .allocatesNothing(TICKLOOP);
    }

    /** One byte travels, so each operation is a whole turn of the loop. */
    private Row idleConnections() {
        Chain job = new Chain(10, 1, scale.of(100_000, 1_000), Duration.ofHours(1));
        return new Row(
                        "idle-9k",
                        "a turn that serves one connection, with and without 9,000 idle ones",
                        Metric.TIME,
                        contenders.besideIdle(job, scale.of(9_000, 50)))
                .compares(only(Contenders.DEFAULT + Contenders.WITH_IDLE), Metric.TIME, only(Contenders.DEFAULT))
                .compares(only(Contenders.NIO + Contenders.WITH_IDLE), Metric.TIME, only(Contenders.NIO));
    }

    private Row footprint() {
        return new Row(
                        "footprint",
                        "heap bytes for each of 1,000,000 pending timers",
                        Metric.FOOTPRINT,
                        contenders.onOneThread(new Footprint(million, EQUAL)))
                .limits(Metric.FOOTPRINT, 80, "80 B or less");
    }

    private Row equalTimeouts(String size, int pending) {
        Upkeep job = upkeep(Change.REPLACE, Pick.OLDEST, pending, EQUAL, 1_000_000);
        String description =
                String.format(Locale.ROOT, "%,d equal timeouts; cancel the oldest, add a new one", pending);
        return new Row("equal-" + size, description, Metric.CPU, contenders.tickloop(job))
                .compares(only(Contenders.COMMON), Metric.CPU, HEAP);
    }

    private Row echo() {
        Echo job = new Echo(scale.of(32, 4), 64, scale.of(75_000, 200));
        return new Row(
                        "echo",
                        "32 loopback connections, one 64-byte message in flight on each",
                        Metric.RATE,
                        contenders.forEcho(job))
                .compares(TICKLOOP, Metric.RATE, JVM)
                .compares(TICKLOOP, Metric.P99, JVM)
                .compares(TICKLOOP, Metric.CPU, JVM);
    }

    private Row queue(String method, String what) {
        QueueJob job = new QueueJob(method, million, scale.millis(400, 10));
        return new Row(
                        "queue-" + method + "-1m",
                        "the queue alone, 1,000,000 nodes; " + what,
                        Metric.TIME,
                        contenders.forQueues(job))
                .compares(WHEEL, Metric.TIME, HEAP);
    }
}
