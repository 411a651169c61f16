package io.tickloop.stress.races;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/** Linux eventfds that take the lowest free descriptor numbers, and count what is written to them. */
final class Bystanders {
    /** As many descriptors as any backend has. */
    private static final int COUNT = 3;

    private static final int NON_BLOCKING = 0x800;
    private static final MethodHandle EVENTFD = link("eventfd", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT));
    private static final MethodHandle READ = link("eventfd_read", FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS));
    private static final MethodHandle CLOSE = link("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT));

    private final int[] descriptors = new int[COUNT];

    Bystanders() {
        Arrays.setAll(descriptors, index -> open());
    }

    @SuppressWarnings("restricted")
    private static MethodHandle link(String name, FunctionDescriptor signature) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
    }

    private static int open() {
        try {
            return check("eventfd", (int) EVENTFD.invokeExact(0, NON_BLOCKING));
        } catch (Throwable thrown) {
            throw new IllegalStateException("Cannot open a bystander: has the backend leaked descriptors?", thrown);
        }
    }

    long closeAndSumWrites() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment counter = arena.allocate(JAVA_LONG);
            long sum = 0;
            for (int descriptor : descriptors) {
                boolean written = (int) READ.invokeExact(descriptor, counter) == 0;
                sum += written ? counter.get(JAVA_LONG, 0) : 0;
                check("close", (int) CLOSE.invokeExact(descriptor));
            }
            return sum;
        } catch (Throwable thrown) {
            throw new IllegalStateException(
                    "Cannot close a bystander: has the backend closed its number twice?", thrown);
        }
    }

    private static int check(String call, int result) {
        if (result < 0) {
            throw new IllegalStateException(call + " failed");
        }
        return result;
    }
}
