package io.tickloop.bench.measure;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/** Links the C library's functions, on 64-bit Linux. */
public final class Libc {
    private Libc() {}

    public static boolean isAvailable() {
        return System.getProperty("os.name", "").equals("Linux");
    }

    /** Links a function that returns at once and never blocks, which is what a critical call demands. */
    @SuppressWarnings("restricted")
    public static MethodHandle nonBlocking(String name, FunctionDescriptor signature) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name), signature, Linker.Option.critical(false));
    }
}
