package io.tickloop.backend.posix;

import static io.tickloop.backend.posix.Downcalls.INT;
import static io.tickloop.backend.posix.Downcalls.link;
import static io.tickloop.backend.posix.Downcalls.unchecked;

import java.lang.foreign.FunctionDescriptor;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;

/** The memory and descriptors of one backend, freed together: at its close, or when opening it fails half way. */
public final class Resources {
    private static final MethodHandle CLOSE = link("close", FunctionDescriptor.ofVoid(INT));

    private final List<Runnable> releases = new ArrayList<>();

    /** Starts with nothing to free. */
    public Resources() {}

    /**
     * Allocates memory that lives as long as the backend.
     *
     * @param bytes its first size
     * @return the block, with undefined contents
     */
    public NativeMemory allocate(long bytes) {
        var memory = new NativeMemory();
        onRelease(memory::free);
        memory.reserve(bytes);
        return memory;
    }

    /**
     * Adds a step to the release. The last one added runs first, and one that throws runs again at the next release.
     *
     * @param release frees something
     */
    public void onRelease(Runnable release) {
        releases.add(release);
    }

    /** Frees it all. */
    public void release() {
        while (!releases.isEmpty()) {
            releases.getLast().run();
            releases.removeLast();
        }
    }

    /**
     * Closes one of a backend's own descriptors. Linux frees it whatever {@code close} returns, and it holds no data
     * that could be lost.
     *
     * @param descriptor what to close
     */
    public static void close(int descriptor) {
        try {
            CLOSE.invokeExact(descriptor);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }
}
