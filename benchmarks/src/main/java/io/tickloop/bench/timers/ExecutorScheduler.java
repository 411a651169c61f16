package io.tickloop.bench.timers;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.channel.EventLoopGroup;
import io.tickloop.bench.measure.NettyTransport;
import io.tickloop.bench.measure.Setup;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** A {@link ScheduledExecutorService}, with one thread that runs tasks unless its factory says more. */
public final class ExecutorScheduler extends Scheduler<Future<?>> {
    private final ScheduledExecutorService executor;
    private final Runnable shutdown;

    private ExecutorScheduler(ScheduledExecutorService executor, Order order, Home home, Runnable shutdown) {
        super(order, home);
        this.executor = executor;
        this.shutdown = shutdown;
    }

    public static ExecutorScheduler tickloop(Setup setup) {
        ScheduledExecutorService executor = setup.builder().buildScheduledExecutor();
        return new ExecutorScheduler(executor, Order.BY_DEADLINE, Home.LOOP_THREAD, () -> terminate(executor));
    }

    public static ExecutorScheduler tickloop(Setup setup, int threads) {
        ExecutorService workers = Executors.newFixedThreadPool(threads);
        ScheduledExecutorService executor = setup.builder().buildScheduledExecutor(workers);
        return new ExecutorScheduler(executor, Order.NONE, Home.ANY_THREAD, () -> {
            terminate(executor);
            terminate(workers);
        });
    }

    public static ExecutorScheduler threadPool() {
        ScheduledThreadPoolExecutor pool = new ScheduledThreadPoolExecutor(1);
        pool.setRemoveOnCancelPolicy(true);
        return new ExecutorScheduler(pool, Order.BY_DEADLINE, Home.ANY_THREAD, () -> terminate(pool));
    }

    public static ExecutorScheduler forkJoinPool(int threads) {
        ForkJoinPool pool = new ForkJoinPool(threads);
        return new ExecutorScheduler(pool, Order.NONE, Home.ANY_THREAD, () -> terminate(pool));
    }

    public static ExecutorScheduler netty(NettyTransport transport) {
        return on(transport.open());
    }

    public static ExecutorScheduler nettyBesideChannel(NettyTransport transport) {
        EventLoopGroup group = transport.open();
        transport.watchChannel(group);
        return on(group);
    }

    private static ExecutorScheduler on(EventLoopGroup group) {
        return new ExecutorScheduler(
                group.next(), Order.BY_DEADLINE, Home.LOOP_THREAD, () -> NettyTransport.close(group));
    }

    private static void terminate(ExecutorService pool) {
        pool.shutdownNow();
        pool.close();
    }

    @Override
    void tryExecute(Task task) {
        executor.execute(task);
    }

    @Override
    Future<?> trySchedule(Task task, long delay) {
        return executor.schedule((Callable<Boolean>) task, delay, NANOSECONDS);
    }

    @Override
    boolean cancel(Future<?> timer) {
        return timer.cancel(false);
    }

    @Override
    public void close() {
        shutdown.run();
    }
}
