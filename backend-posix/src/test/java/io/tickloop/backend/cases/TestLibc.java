package io.tickloop.backend.cases;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Collections;

/** Calls libc functions whose arguments and result all fit general registers. */
@SuppressWarnings("restricted")
public final class TestLibc {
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

    static int openForReading(Path path) {
        try (Arena arena = Arena.ofConfined()) {
            return succeed("open", arena.allocateFrom(path.toString()).address(), 0);
        }
    }
}
