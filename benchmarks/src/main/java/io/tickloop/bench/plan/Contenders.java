package io.tickloop.bench.plan;

import io.netty.handler.ssl.SslProvider;
import io.tickloop.bench.c.Driver;
import io.tickloop.bench.io.Chain;
import io.tickloop.bench.measure.NettyTransport;
import io.tickloop.bench.measure.Setup;
import io.tickloop.bench.measure.Workload;
import io.tickloop.bench.net.ConnectionJob;
import io.tickloop.bench.net.LibeventProxy;
import io.tickloop.bench.net.NettyServer;
import io.tickloop.bench.net.Proxy;
import io.tickloop.bench.net.TickloopServer;
import io.tickloop.bench.plan.Contender.Side;
import io.tickloop.bench.queues.QueueJob;
import io.tickloop.bench.timers.Delays;
import io.tickloop.bench.timers.ExecutorScheduler;
import io.tickloop.bench.timers.FutureScheduler;
import io.tickloop.bench.timers.HashedWheelScheduler;
import io.tickloop.bench.timers.NettyTimerScheduler;
import io.tickloop.bench.timers.Pause;
import io.tickloop.bench.timers.TickloopScheduler;
import io.tickloop.bench.timers.TimerJob;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Lines up the contenders for each kind of job. */
record Contenders(Driver libevent, Driver libev) {
    static final String BARE_HEAP = "tickloop-heap";
    static final String BARE_WHEEL = "tickloop-wheel";

    /** The two fixed set-ups, and the one that tells the wheel from the heap. */
    static final List<Setup> USUAL = List.of(Setup.CORE, Setup.LINUX, Setup.HEAP);

    @FunctionalInterface
    private interface Opener<T> {
        Workload open(T choice) throws IOException;
    }

    static List<Setup> usualAnd(Setup... variants) {
        return Stream.concat(USUAL.stream(), Stream.of(variants)).toList();
    }

    List<Contender> forTimers(TimerJob job, Peer... peers) {
        return forTimers(job, USUAL, peers);
    }

    List<Contender> forTimers(TimerJob job, List<Setup> setups, Peer... peers) {
        return join(tickloop(setups, onBase(job)), Stream.of(peers).map(peer -> peer(peer, job)));
    }

    /** With Tickloop behind its {@code ScheduledExecutorService}. */
    List<Contender> forExecutors(TimerJob job, Peer... peers) {
        return join(
                tickloop(USUAL, setup -> job.open(() -> ExecutorScheduler.tickloop(setup))),
                Stream.of(peers).map(peer -> peer(peer, job)));
    }

    /** With the timers as the deadlines of futures. */
    List<Contender> forFutures(TimerJob job) {
        return join(
                tickloop(List.of(Setup.CORE, Setup.LINUX), setup -> job.open(() -> FutureScheduler.tickloop(setup))),
                Stream.of(new Contender(
                        "or-timeout", Side.JVM, rounds -> rounds.run(job.open(FutureScheduler::orTimeout)))));
    }

    /** With Tickloop behind Netty's {@code Timer}. */
    List<Contender> forNettyTimers(TimerJob job) {
        return join(
                tickloop(List.of(Setup.CORE, Setup.LINUX), setup -> job.open(() -> new NettyTimerScheduler(setup))),
                Stream.of(peer(Peer.HASHED_WHEEL_TIMER, job)));
    }

    List<Contender> forTolerance(TimerJob job, Duration tolerance) {
        Opener<Setup> exact = onBase(job);
        return join(
                withAndWithout("-tolerant", setup -> exact.open(setup.withTolerance(tolerance)), exact),
                Stream.of(peer(Peer.HASHED_WHEEL_TIMER, job)));
    }

    List<Contender> forPauses(Pause job, List<Setup> setups) {
        return tickloop(setups, job::open).toList();
    }

    List<Contender> onChannels(Chain job) {
        Contender selector = new Contender("selector", Side.JVM, rounds -> rounds.run(job.onBareSelector()));
        return join(tickloop(USUAL, job::onChannels), Stream.of(selector));
    }

    List<Contender> besideIdle(Chain job, int idle) {
        return withAndWithout("-with-idle", setup -> job.onChannelsBesideIdle(setup, idle), job::onChannels)
                .toList();
    }

    /** NIO has no raw descriptors. */
    List<Contender> onDescriptors(Chain job) {
        return join(
                tickloop(List.of(Setup.LINUX, Setup.HEAP), job::onDescriptors),
                Stream.of(Peer.LIBEVENT_HEAP, Peer.LIBEVENT_COMMON, Peer.LIBEV)
                        .map(peer -> inC(peer, Delays.of(job.idleTimeout()), job.driverArguments())));
    }

    List<Contender> forConnections(ConnectionJob job) {
        return forConnections(job, List.of(Setup.CORE, Setup.LINUX));
    }

    List<Contender> forConnections(ConnectionJob job, List<Setup> setups) {
        return join(
                tickloop(setups, setup -> job.open(() -> new TickloopServer(setup, job.wire()))),
                Stream.of(nettyServer(Peer.NETTY_EPOLL.label(), Side.JVM, SslProvider.JDK, job)));
    }

    /** Netty on BoringSSL counts as the C peer, since that is where its TLS runs. */
    List<Contender> forTls(ConnectionJob job) {
        Contender boringSsl = nettyServer("netty-boringssl", Side.JVM_WITH_C, SslProvider.OPENSSL, job);
        return join(forConnections(job).stream(), Stream.of(boringSsl));
    }

    List<Contender> forProxy(Proxy job) {
        Contender bufferevents = new Contender(
                "libevent-bufferevents",
                Side.C,
                libevent::whyUnavailable,
                rounds -> rounds.run(job.through(new LibeventProxy(libevent))));
        return join(forConnections(job).stream(), Stream.of(bufferevents));
    }

    List<Contender> forQueues(QueueJob job) {
        return List.of(
                new Contender(BARE_HEAP, Side.VARIANT, rounds -> job.run("heap", rounds)),
                new Contender(BARE_WHEEL, Side.VARIANT, rounds -> job.run("wheel", rounds)));
    }

    private static Opener<Setup> onBase(TimerJob job) {
        return setup -> job.open(() -> new TickloopScheduler(setup, job.delays().shortest()));
    }

    private static Stream<Contender> tickloop(List<Setup> setups, Opener<Setup> opener) {
        return setups.stream().map(setup -> tickloop(setup.name(), sideOf(setup), setup, opener));
    }

    /** Each fixed set-up with the subject of a row, which is what the main table shows, and without it. */
    private static Stream<Contender> withAndWithout(String suffix, Opener<Setup> with, Opener<Setup> without) {
        return Stream.of(Setup.CORE, Setup.LINUX)
                .flatMap(setup -> Stream.of(
                        tickloop(setup.name() + suffix, sideOf(setup), setup, with),
                        tickloop(setup.name(), Side.VARIANT, setup, without)));
    }

    private static Contender tickloop(String name, Side side, Setup setup, Opener<Setup> opener) {
        return new Contender(name, side, setup::whyUnavailable, rounds -> rounds.run(opener.open(setup)));
    }

    private static Side sideOf(Setup setup) {
        if (setup.equals(Setup.CORE)) {
            return Side.CORE;
        }
        return setup.equals(Setup.LINUX) ? Side.LINUX : Side.VARIANT;
    }

    private Contender peer(Peer peer, TimerJob job) {
        return switch (peer) {
            case SCHEDULED_THREAD_POOL -> onJvm(peer, rounds -> rounds.run(job.open(ExecutorScheduler::threadPool)));
            case FORK_JOIN_POOL -> onJvm(peer, rounds -> rounds.run(job.open(ExecutorScheduler::forkJoinPool)));
            case HASHED_WHEEL_TIMER -> onJvm(peer, rounds -> rounds.run(job.open(HashedWheelScheduler::new)));
            case NETTY_NIO, NETTY_EPOLL -> netty(peer, transport -> job.open(() -> ExecutorScheduler.netty(transport)));
            case LIBEVENT_HEAP, LIBEVENT_COMMON, LIBEVENT_LOCKING, LIBEVENT_PRECISE, LIBEV ->
                inC(peer, job.delays(), job.driverArguments());
        };
    }

    private static Contender onJvm(Peer peer, Contender.Trial trial) {
        return new Contender(peer.label(), Side.JVM, trial);
    }

    private static Contender netty(Peer peer, Opener<NettyTransport> opener) {
        NettyTransport transport = peer == Peer.NETTY_NIO ? NettyTransport.NIO : NettyTransport.EPOLL;
        return new Contender(
                peer.label(), Side.JVM, transport::whyUnavailable, rounds -> rounds.run(opener.open(transport)));
    }

    private static Contender nettyServer(String name, Side side, SslProvider provider, ConnectionJob job) {
        return new Contender(
                name,
                side,
                () -> NettyServer.whyUnavailable(provider),
                rounds -> rounds.run(job.open(() -> new NettyServer(job.wire(), provider))));
    }

    private Contender inC(Peer peer, Delays delays, List<Object> workload) {
        Driver driver = peer == Peer.LIBEV ? libev : libevent;
        String mode = peer == Peer.LIBEV ? "default" : peer.label().substring("libevent-".length());
        return new Contender(
                peer.label(), Side.C, driver::whyUnavailable, rounds -> driver.run(mode, delays, workload, rounds));
    }

    private static List<Contender> join(Stream<Contender> ours, Stream<Contender> peers) {
        return Stream.concat(ours, peers).toList();
    }
}
