package io.tickloop.bench.measure;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Measures elapsed time, and the CPU time and allocation of the whole process, from its creation to {@link #stop}. */
public final class Meter {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final boolean countsCaller;
    private final long startBytes;
    private final long startCpu;
    private final long startTime;

    private Meter(boolean countsCaller) {
        this.countsCaller = countsCaller;
        startBytes = allocatedBytes();
        startCpu = cpuNanos();
        startTime = System.nanoTime();
    }

    public static Meter start() {
        return new Meter(true);
    }

    /** Starts a meter that leaves out the calling thread, which only generates load and must also stop it. */
    public static Meter startWithoutCaller() {
        return new Meter(false);
    }

    public Sample stop(long operations) {
        double time = (double) (System.nanoTime() - startTime);
        double cpu = (double) (cpuNanos() - startCpu);
        double bytes = (double) (allocatedBytes() - startBytes);
        return Sample.ofTime(time / operations)
                .with(Metric.CPU, cpu / operations)
                .with(Metric.LOAD, 100 * cpu / time)
                .with(Metric.ALLOCATED, bytes / operations);
    }

    private long cpuNanos() {
        return ProcessClock.nanos() - (countsCaller ? 0 : THREADS.getCurrentThreadCpuTime());
    }

    private long allocatedBytes() {
        return THREADS.getTotalThreadAllocatedBytes() - (countsCaller ? 0 : THREADS.getCurrentThreadAllocatedBytes());
    }
}
