package io.tickloop.bench.plan;

import io.tickloop.EventBase;
import io.tickloop.Feature;
import io.tickloop.bench.c.Driver;
import io.tickloop.bench.io.Chain;
import io.tickloop.bench.io.Echo;
import io.tickloop.bench.measure.NettyTransport;
import io.tickloop.bench.measure.Setup;
import io.tickloop.bench.measure.Workload;
import io.tickloop.bench.plan.Contender.Side;
import io.tickloop.bench.queues.QueueJob;
import io.tickloop.bench.timers.Delays;
import io.tickloop.bench.timers.ExecutorScheduler;
import io.tickloop.bench.timers.HashedWheelScheduler;
import io.tickloop.bench.timers.Scheduler;
import io.tickloop.bench.timers.TickloopScheduler;
import io.tickloop.bench.timers.TimerJob;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Lines up the contenders for each kind of job. */
record Contenders(Driver libevent, Driver libev) {
    static final String HEAP = "tickloop-heap";
    static final String WHEEL = "tickloop-wheel";
    static final String COMMON = "tickloop-common";
    static final String NIO = "tickloop-nio";
    static final String DEFAULT = "tickloop-default";
    static final String WITH_IDLE = "-with-idle";
    static final String HASHED_WHEEL = "hashed-wheel-timer";
    static final String LIBEVENT_HEAP = "libevent-heap";
    static final String LIBEV = "libev";

    @FunctionalInterface
    private interface Opener<T> {
        Workload open(T choice) throws IOException;
    }

    /** Everybody, for timers that are used from one thread. */
    List<Contender> onOneThread(TimerJob job) {
        return join(List.of(tickloop(job), jvmPeers(job), cPeers(job.delays(), job.driverArguments())));
    }

    List<Contender> onOneThreadAndCached(TimerJob job) {
        List<Contender> cached = new ArrayList<>();
        timerModules(job.delays())
                .forEach((name, setup) ->
                        cached.add(of(name + "-cached", Side.TICKLOOP_VARIANT, setup.withCachedTime(), opener(job))));
        return join(List.of(onOneThread(job), cached));
    }

    /** With libevent in the one mode that suits the job, and without libev. */
    List<Contender> withLibevent(String mode, TimerJob job) {
        Contender c = driver("libevent-" + mode, libevent, mode, job.delays(), job.driverArguments());
        return join(List.of(tickloop(job), jvmPeers(job), List.of(c)));
    }

    List<Contender> forLateness(TimerJob job) {
        return join(List.of(withLibevent("precise", job), List.of(onNio(opener(job)))));
    }

    List<Contender> tickloop(TimerJob job) {
        return tickloop(job.delays(), opener(job));
    }

    List<Contender> onChannels(Chain job) {
        Contender selector = new Contender("selector", Side.JVM, rounds -> rounds.run(job.onBareSelector()));
        return join(List.of(
                tickloop(Delays.of(job.idleTimeout()), job::onChannels), List.of(onNio(job::onChannels), selector)));
    }

    /** The default backend and NIO, each with no idle connections and with many. */
    List<Contender> besideIdle(Chain job, int idle) {
        Opener<Setup> crowded = setup -> job.onChannelsBesideIdle(setup, idle);
        return List.of(
                of(DEFAULT, Side.TICKLOOP, Setup.DEFAULT, job::onChannels),
                of(DEFAULT + WITH_IDLE, Side.TICKLOOP, Setup.DEFAULT, crowded),
                onNio(job::onChannels),
                of(NIO + WITH_IDLE, Side.TICKLOOP_VARIANT, Setup.NIO, crowded));
    }

    List<Contender> onDescriptors(Chain job) {
        Delays idle = Delays.of(job.idleTimeout());
        List<Contender> ours = tickloop(idle, job::onDescriptors).stream()
                .map(contender -> contender.unless(Contenders::whyNoRawDescriptors))
                .toList();
        return join(List.of(ours, cPeers(idle, job.driverArguments())));
    }

    List<Contender> forEcho(Echo job) {
        Contender ours = of(DEFAULT, Side.TICKLOOP, Setup.DEFAULT, job::onTickloop);
        return join(List.of(List.of(ours, onNio(job::onTickloop)), netty(job::onNetty)));
    }

    List<Contender> forQueues(QueueJob job) {
        return List.of(
                new Contender(HEAP, Side.TICKLOOP, rounds -> job.run("heap", rounds)),
                new Contender(WHEEL, Side.TICKLOOP, rounds -> job.run("wheel", rounds)));
    }

    private static Map<String, Setup> timerModules(Delays delays) {
        Map<String, Setup> modules = new LinkedHashMap<>();
        modules.put(HEAP, Setup.HEAP);
        modules.put(WHEEL, Setup.WHEEL);
        if (delays.areEqual()) {
            modules.put(COMMON, Setup.COMMON);
        }
        return modules;
    }

    private static List<Contender> tickloop(Delays delays, Opener<Setup> opener) {
        return timerModules(delays).entrySet().stream()
                .map(module -> of(module.getKey(), Side.TICKLOOP, module.getValue(), opener))
                .toList();
    }

    private static Opener<Setup> opener(TimerJob job) {
        return setup -> job.open(() -> new TickloopScheduler(setup, job.delays().shortest()));
    }

    private static Contender onNio(Opener<Setup> opener) {
        return of(NIO, Side.TICKLOOP_VARIANT, Setup.NIO, opener);
    }

    private static List<Contender> jvmPeers(TimerJob job) {
        Opener<Supplier<Scheduler<?>>> opener = job::open;
        List<Contender> withoutLoop = List.of(
                of("scheduled-thread-pool", Side.JVM, ExecutorScheduler::threadPool, opener),
                of("fork-join-pool", Side.JVM, ExecutorScheduler::forkJoinPool, opener),
                of(HASHED_WHEEL, Side.JVM, HashedWheelScheduler::new, opener));
        return join(List.of(withoutLoop, netty(transport -> job.open(() -> ExecutorScheduler.netty(transport)))));
    }

    private static List<Contender> netty(Opener<NettyTransport> opener) {
        return List.of(
                of("netty-nio", Side.JVM, NettyTransport.NIO, opener),
                of("netty-epoll", Side.JVM, NettyTransport.EPOLL, opener).unless(NettyTransport.EPOLL::whyUnavailable));
    }

    private List<Contender> cPeers(Delays delays, List<Object> workload) {
        List<Contender> peers = new ArrayList<>();
        peers.add(driver(LIBEVENT_HEAP, libevent, "heap", delays, workload));
        if (delays.areEqual()) {
            peers.add(driver("libevent-common", libevent, "common", delays, workload));
        }
        peers.add(driver(LIBEV, libev, "default", delays, workload));
        return peers;
    }

    private static Contender driver(String name, Driver driver, String mode, Delays delays, List<Object> workload) {
        return new Contender(
                name, Side.C, driver::whyUnavailable, rounds -> driver.run(mode, delays, workload, rounds));
    }

    private static <T> Contender of(String name, Side side, T choice, Opener<T> opener) {
        return new Contender(name, side, rounds -> rounds.run(opener.open(choice)));
    }

    private static Optional<String> whyNoRawDescriptors() {
        try (EventBase base = EventBase.create()) {
            return base.features().contains(Feature.RAW_DESCRIPTORS)
                    ? Optional.empty()
                    : Optional.of("the backend has no raw descriptors: " + base.backendReason());
        }
    }

    private static List<Contender> join(List<List<Contender>> parts) {
        return parts.stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparing(Contender::side))
                .toList();
    }
}
