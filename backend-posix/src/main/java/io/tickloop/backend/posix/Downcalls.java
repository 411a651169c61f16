package io.tickloop.backend.posix;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/**
 * Links libc's functions. Pointers are passed as {@code long}, which both architectures treat alike, so that a call
 * neither wraps an address nor checks a scope.
 */
@SuppressWarnings("restricted")
final class Downcalls {
    static final MemoryLayout INT = ValueLayout.JAVA_INT;
    static final MemoryLayout LONG = ValueLayout.JAVA_LONG;
    static final MemoryLayout POINTER = ValueLayout.JAVA_LONG;

    /** Gives the handle a first parameter: the segment that takes {@code errno}. */
    static final Linker.Option ERRNO = Linker.Option.captureCallState("errno");

    private static final Linker LINKER = Linker.nativeLinker();

    private Downcalls() {}

    static MethodHandle link(String name, FunctionDescriptor signature, Linker.Option... options) {
        MemorySegment symbol = LINKER.defaultLookup()
                .find(name)
                .orElseThrow(() -> new UnsatisfiedLinkError("libc has no function " + name));
        return LINKER.downcallHandle(symbol, signature, options);
    }

    static boolean isPresent(String name) {
        return LINKER.defaultLookup().find(name).isPresent();
    }

    static MemorySegment segmentAt(long address, long bytes) {
        return MemorySegment.ofAddress(address).reinterpret(bytes);
    }

    /** A handle declares {@code Throwable}, but a downcall throws nothing that is checked. */
    static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException exception ? exception : new IllegalStateException(thrown);
    }
}
