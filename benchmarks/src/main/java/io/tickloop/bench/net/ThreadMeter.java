package io.tickloop.bench.net;

import com.sun.management.ThreadMXBean;
import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Sample;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;

/** Measures the CPU time and the allocation of some executors with one thread each. */
final class ThreadMeter implements ProxyServer.Meter {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final List<Thread> threads;
    private final long startBytes;
    private final long startCpu;
    private final long startTime;

    ThreadMeter(Executor... executors) {
        threads = Stream.of(executors)
                .map(executor -> Check.completes(CompletableFuture.supplyAsync(Thread::currentThread, executor)))
                .toList();
        startBytes = sum(THREADS::getThreadAllocatedBytes);
        startCpu = sum(THREADS::getThreadCpuTime);
        startTime = System.nanoTime();
    }

    @Override
    public Sample stop(long operations) {
        double time = (double) (System.nanoTime() - startTime);
        double cpu = (double) (sum(THREADS::getThreadCpuTime) - startCpu);
        double bytes = (double) (sum(THREADS::getThreadAllocatedBytes) - startBytes);
        return Sample.ofCosts(time, cpu, operations).with(Metric.ALLOCATED, bytes / operations);
    }

    private long sum(LongUnaryOperator figureOfThread) {
        return threads.stream().mapToLong(Thread::threadId).map(figureOfThread).sum();
    }
}
