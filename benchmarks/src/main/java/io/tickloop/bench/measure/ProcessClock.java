package io.tickloop.bench.measure;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * The CPU time of all threads, the collector's and the compiler's included. The JDK's own figure moves in 10 ms steps.
 */
final class ProcessClock {
    private ProcessClock() {}

    static long nanos() {
        return Libc.isAvailable()
                ? Linux.nanos()
                : ProcessHandle.current()
                        .info()
                        .totalCpuDuration()
                        .orElseThrow()
                        .toNanos();
    }

    private static final class Linux {
        private static final int CLOCK_PROCESS_CPUTIME_ID = 2;
        private static final MethodHandle CLOCK_GETTIME =
                Libc.nonBlocking("clock_gettime", FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS));

        static long nanos() {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment time = arena.allocate(JAVA_LONG, 2);
                int status = (int) CLOCK_GETTIME.invokeExact(CLOCK_PROCESS_CPUTIME_ID, time);
                Check.equal(0, status, "the status of clock_gettime");
                return SECONDS.toNanos(time.getAtIndex(JAVA_LONG, 0)) + time.getAtIndex(JAVA_LONG, 1);
            } catch (Throwable failure) {
                throw new IllegalStateException("Cannot read the CPU time of the process", failure);
            }
        }
    }
}
