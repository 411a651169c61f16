package io.tickloop.bench.measure;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Measures elapsed time, and the CPU time and allocation of the whole process, from its creation to {@link #stop}. */
public final class Meter {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final long startBytes;
    private final long startCpu;
    private final long startTime;

    private Meter() {
        startBytes = THREADS.getTotalThreadAllocatedBytes();
        startCpu = ProcessClock.nanos();
        startTime = System.nanoTime();
    }

    public static Meter start() {
        return new Meter();
    }

    public Sample stop(long operations) {
        double time = (double) (System.nanoTime() - startTime);
        double cpu = (double) (ProcessClock.nanos() - startCpu);
        double bytes = (double) (THREADS.getTotalThreadAllocatedBytes() - startBytes);
        return Sample.ofCosts(time, cpu, operations).with(Metric.ALLOCATED, bytes / operations);
    }
}
