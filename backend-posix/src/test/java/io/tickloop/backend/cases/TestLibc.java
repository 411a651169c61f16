package io.tickloop.backend.cases;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Collections;
import java.util.UUID;

/** Calls libc functions whose arguments and result all fit general registers. */
@SuppressWarnings("restricted")
public final class TestLibc {
    private static final int RLIMIT_NOFILE = 7;

    private TestLibc() {}

    public static long call(String name, long... arguments) {
        Linker linker = Linker.nativeLinker();
        MemoryLayout[] layouts =
                Collections.nCopies(arguments.length, ValueLayout.JAVA_LONG).toArray(MemoryLayout[]::new);
        MethodHandle function = linker.downcallHandle(
                linker.defaultLookup().find(name).orElseThrow(), FunctionDescriptor.of(ValueLayout.JAVA_LONG, layouts));
        try {
            return (long) function.asSpreader(long[].class, arguments.length).invokeExact(arguments);
        } catch (Throwable thrown) {
            throw new AssertionError(name, thrown);
        }
    }

    /** Calls a function that returns an {@code int}, and asserts that it succeeds. */
    public static int succeed(String name, long... arguments) {
        int result = (int) call(name, arguments);
        assertTrue(result >= 0, name + " failed");
        return result;
    }

    /** Opens a new POSIX message queue that has no name, or returns -1 if the system has none to give. */
    static int openMessageQueue() {
        try (Arena arena = Arena.ofConfined()) {
            long name = arena.allocateFrom("/tickloop-" + UUID.randomUUID()).address();
            int queue = (int) call("mq_open", name, /* O_RDWR | O_CREAT | O_EXCL */ 0xC2, 0600, 0);
            call("mq_unlink", name);
            return queue;
        }
    }

    /** Sets the soft limit on descriptors, and returns the old one. */
    static long limitDescriptors(long limit) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment limits = arena.allocate(ValueLayout.JAVA_LONG, 2);
            succeed("getrlimit", RLIMIT_NOFILE, limits.address());
            long old = limits.get(ValueLayout.JAVA_LONG, 0);
            limits.set(ValueLayout.JAVA_LONG, 0, limit);
            succeed("setrlimit", RLIMIT_NOFILE, limits.address());
            return old;
        }
    }

    static int openForReading(Path path) {
        try (Arena arena = Arena.ofConfined()) {
            return succeed("open", arena.allocateFrom(path.toString()).address(), 0);
        }
    }
}
