package io.tickloop.it.support;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;

/** Raw descriptors, as a program would get them from a C library. */
@SuppressWarnings("restricted")
public final class Descriptors {
    private static final MethodHandle EVENTFD = function("eventfd", ValueLayout.JAVA_INT, ValueLayout.JAVA_INT);
    private static final MethodHandle EVENTFD_WRITE =
            function("eventfd_write", ValueLayout.JAVA_INT, ValueLayout.JAVA_LONG);
    private static final MethodHandle OPEN = function("creat", ValueLayout.ADDRESS, ValueLayout.JAVA_INT);
    private static final MethodHandle CLOSE = function("close", ValueLayout.JAVA_INT);

    private Descriptors() {}

    public static long openCount() {
        return ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getOpenFileDescriptorCount();
    }

    /** An eventfd, which is readable from its first {@link #signal} on. */
    public static int eventfd() {
        return call(EVENTFD, 0, 0);
    }

    public static void signal(int eventfd) {
        call(EVENTFD_WRITE, eventfd, 1L);
    }

    public static int regularFile(Path path) {
        try (Arena arena = Arena.ofConfined()) {
            return call(OPEN, arena.allocateFrom(path.toString()), 0600);
        }
    }

    public static void close(int descriptor) {
        call(CLOSE, descriptor);
    }

    private static MethodHandle function(String name, ValueLayout... parameters) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name), FunctionDescriptor.of(ValueLayout.JAVA_INT, parameters));
    }

    private static int call(MethodHandle function, Object... arguments) {
        int result;
        try {
            result = (int) function.invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
        assertTrue(result >= 0, "the call failed");
        return result;
    }
}
