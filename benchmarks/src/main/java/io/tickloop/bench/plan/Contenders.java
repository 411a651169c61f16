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
import io.tickloop.bench.timers.Delays;
import io.tickloop.bench.timers.ExecutorScheduler;
import io.tickloop.bench.timers.HashedWheelScheduler;
import io.tickloop.bench.timers.NettyTimerScheduler;
import io.tickloop.bench.timers.Pause;
import io.tickloop.bench.timers.Scheduler;
import io.tickloop.bench.timers.TickloopScheduler;
import io.tickloop.bench.timers.TimerJob;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Lines up the contenders for each kind of job. */
record Contenders(Driver libevent, Driver libev) {
    static final List<Setup> CORE = List.of(Setup.CORE);

    /** For the rows that the backend decides. */
    static final List<Setup> BOTH = List.of(Setup.CORE, Setup.LINUX);

    @FunctionalInterface
    private interface Opener<T> {
        Workload open(T choice) throws IOException;
    }

    List<Contender> forTimers(TimerJob job, List<Setup> setups, Peer... peers) {
        long delay = job.delays().shortest();
        return join(tickloop(setups, setup -> job.open(() -> TickloopScheduler.of(setup, delay))), peers(job, peers));
    }

    /** With Tickloop behind its {@code ScheduledExecutorService}. */
    List<Contender> forExecutors(TimerJob job, Peer... peers) {
        return join(tickloop(CORE, setup -> job.open(() -> ExecutorScheduler.tickloop(setup))), peers(job, peers));
    }

    /** Tickloop's executor against {@code ForkJoinPool}, the faster of the JDK's, with so many threads to run tasks. */
    List<Contender> onWorkers(TimerJob job, int threads) {
        return join(
                tickloop(CORE, setup -> job.open(() -> ExecutorScheduler.tickloop(setup, threads))),
                Stream.of(onJvm(Peer.FORK_JOIN_POOL, job, () -> ExecutorScheduler.forkJoinPool(threads))));
    }

    /** With Tickloop behind Netty's {@code Timer}, on a base of its own and on one that it is given. */
    List<Contender> forNettyTimers(TimerJob job, Peer... peers) {
        return join(
                tickloop(
                        List.of(Setup.CORE, Setup.GIVEN_BASE), setup -> job.open(() -> new NettyTimerScheduler(setup))),
                peers(job, peers));
    }

    /** With each loop watching a channel on which nothing comes. */
    List<Contender> besideChannel(TimerJob job) {
        List<Setup> setups = Stream.of(Setup.CORE, Setup.LINUX, Setup.POLL)
                .map(Setup::besideChannel)
                .toList();
        return join(
                forTimers(job, setups).stream(),
                Stream.of(Peer.NETTY_NIO, Peer.NETTY_EPOLL)
                        .map(peer -> netty(
                                peer, transport -> job.open(() -> ExecutorScheduler.nettyBesideChannel(transport)))));
    }

    List<Contender> forPauses(Pause job) {
        return tickloop(CORE, job::open).toList();
    }

    /** NIO has no raw descriptors. */
    List<Contender> onDescriptors(Chain job) {
        return join(
                tickloop(List.of(Setup.LINUX), job::open),
                Stream.of(Peer.LIBEVENT_COMMON, Peer.LIBEV)
                        .map(peer -> inC(peer, Delays.of(job.idleTimeout()), job.driverArguments())));
    }

    List<Contender> forConnections(ConnectionJob job, List<Setup> setups) {
        return join(
                tickloop(setups, setup -> job.open(() -> new TickloopServer(setup, job.wire()))),
                Stream.of(nettyServer(Peer.NETTY_EPOLL.label(), Side.JVM, SslProvider.JDK, job)));
    }

    /** Netty on BoringSSL counts as the C peer, since that is where its TLS runs. */
    List<Contender> withBoringSsl(ConnectionJob job) {
        Contender boringSsl = nettyServer("netty-boringssl", Side.JVM_WITH_C, SslProvider.OPENSSL, job);
        return join(forConnections(job, CORE).stream(), Stream.of(boringSsl));
    }

    List<Contender> forProxy(Proxy job) {
        Contender bufferevents = new Contender(
                "libevent-bufferevents",
                Side.C,
                libevent::whyUnavailable,
                rounds -> rounds.run(job.through(new LibeventProxy(libevent))));
        return join(forConnections(job, CORE).stream(), Stream.of(bufferevents));
    }

    private static Stream<Contender> tickloop(List<Setup> setups, Opener<Setup> opener) {
        return setups.stream()
                .map(setup -> new Contender(
                        setup.name(), sideOf(setup), setup::whyUnavailable, rounds -> rounds.run(opener.open(setup))));
    }

    /** A tolerance is the subject of its row, and so takes the place of the plain set-up there. */
    private static Side sideOf(Setup setup) {
        if (setup.name().equals(Setup.CORE.name()) || !setup.tolerance().isZero()) {
            return Side.CORE;
        }
        return setup.name().equals(Setup.LINUX.name()) ? Side.LINUX : Side.VARIANT;
    }

    private Stream<Contender> peers(TimerJob job, Peer... peers) {
        return Stream.of(peers).map(peer -> peer(peer, job));
    }

    private Contender peer(Peer peer, TimerJob job) {
        return switch (peer) {
            case SCHEDULED_THREAD_POOL -> onJvm(peer, job, ExecutorScheduler::threadPool);
            case FORK_JOIN_POOL -> onJvm(peer, job, () -> ExecutorScheduler.forkJoinPool(1));
            case HASHED_WHEEL_TIMER -> onJvm(peer, job, HashedWheelScheduler::new);
            case NETTY_NIO, NETTY_EPOLL -> netty(peer, transport -> job.open(() -> ExecutorScheduler.netty(transport)));
            case LIBEVENT_COMMON, LIBEVENT_LOCKING, LIBEVENT_PRECISE, LIBEV ->
                inC(peer, job.delays(), job.driverArguments());
        };
    }

    private static Contender onJvm(Peer peer, TimerJob job, Supplier<Scheduler<?>> schedulers) {
        return new Contender(peer.label(), Side.JVM, rounds -> rounds.run(job.open(schedulers)));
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
