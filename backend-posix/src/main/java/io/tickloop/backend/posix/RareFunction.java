package io.tickloop.backend.posix;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** A function that most programs never call, so it is linked at its first use. Linking takes milliseconds. */
final class RareFunction {
    private final String name;
    private final FunctionDescriptor signature;
    private final Linker.Option[] options;
    private volatile @Nullable MethodHandle linked;

    RareFunction(String name, FunctionDescriptor signature, Linker.Option... options) {
        this.name = name;
        this.signature = signature;
        this.options = options;
    }

    MethodHandle handle() {
        MethodHandle handle = linked;
        if (handle == null) {
            handle = Downcalls.link(name, signature, options);
            linked = handle;
        }
        return handle;
    }
}
