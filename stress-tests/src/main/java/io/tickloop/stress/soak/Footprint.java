package io.tickloop.stress.soak;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * What this process holds at one moment, as Linux and the JVM tell it.
 *
 * @param heap the bytes in use after a full collection
 * @param nativeMemory the resident bytes outside the heap, which has to be fixed and pre-touched. Unlike the JVM's
 *     native memory tracking, this includes what a backend gets from {@code malloc}.
 * @param descriptors the open ones
 */
record Footprint(long heap, long nativeMemory, long descriptors) {
    private static final long MEBIBYTE = 1 << 20;

    /** A timer grows once, when it first meets a common timeout or a waiting cancel. Together that is over 1 MiB. */
    private static final long HEAP_SLACK = 2 * MEBIBYTE;

    /** The JIT goes on compiling for a while, and its code and working memory count too. */
    private static final long NATIVE_SLACK = 16 * MEBIBYTE;

    /** Samples are compared this many at a time, since any one may catch the JVM with a file open or compiling. */
    private static final int WINDOW = 3;

    static Footprint measure() throws IOException, JMException {
        System.gc();
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        returnFreedMemory();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            return new Footprint(heap.getUsed(), residentBytes() - heap.getCommitted(), descriptors.count());
        }
    }

    private static void returnFreedMemory() throws JMException {
        var commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
        ManagementFactory.getPlatformMBeanServer().invoke(commands, "systemTrimNativeHeap", null, null);
    }

    private static long residentBytes() throws IOException {
        String line = Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(each -> each.startsWith("VmRSS:"))
                .findFirst()
                .orElseThrow();
        return 1024 * Long.parseLong(line.replaceAll("\\D", ""));
    }

    /** Throws if the last samples all lie above the first ones, by more than the slack. */
    static void checkFlat(List<Footprint> samples) {
        checkFlat(samples, Footprint::heap, HEAP_SLACK, "bytes of heap");
        checkFlat(samples, Footprint::nativeMemory, NATIVE_SLACK, "bytes of native memory");
        checkFlat(samples, Footprint::descriptors, 0, "descriptors");
    }

    private static void checkFlat(List<Footprint> samples, ToLongFunction<Footprint> figure, long slack, String unit) {
        long early = samples.stream().limit(WINDOW).mapToLong(figure).max().orElseThrow();
        long late = samples.reversed().stream()
                .limit(WINDOW)
                .mapToLong(figure)
                .min()
                .orElseThrow();
        if (late - early > slack) {
            throw new AssertionError("Leak: the process has grown from %,d to %,d %s".formatted(early, late, unit));
        }
    }

    @Override
    public String toString() {
        return "heap %5.2f MiB  native %5.1f MiB  %d descriptors"
                .formatted((double) heap / MEBIBYTE, (double) nativeMemory / MEBIBYTE, descriptors);
    }
}
