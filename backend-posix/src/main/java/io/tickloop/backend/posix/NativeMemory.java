package io.tickloop.backend.posix;

import static io.tickloop.backend.posix.Downcalls.LONG;
import static io.tickloop.backend.posix.Downcalls.POINTER;
import static io.tickloop.backend.posix.Downcalls.link;
import static io.tickloop.backend.posix.Downcalls.unchecked;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * A block from {@code malloc}. An arena would not do: a confined one is tied to a thread, closing a shared one stops
 * every thread of the JVM in turn, and an automatic one waits for the collector.
 */
public final class NativeMemory {
    private static final MethodHandle MALLOC = link("malloc", FunctionDescriptor.of(POINTER, LONG));
    private static final MethodHandle FREE = link("free", FunctionDescriptor.ofVoid(POINTER));

    private MemorySegment segment = MemorySegment.NULL;

    NativeMemory() {}

    /** {@return the block, which is valid until it grows or is freed} */
    public MemorySegment segment() {
        return segment;
    }

    /**
     * Grows the block if need be, at least to double its size. Its contents stay, and the rest is undefined. If it
     * throws, the block is as it was.
     *
     * @param bytes the least size
     */
    public void reserve(long bytes) {
        if (bytes <= segment.byteSize()) {
            return;
        }
        long size = Math.max(bytes, 2 * segment.byteSize());
        // Not realloc, which would free the old block before there is a segment for the new one.
        long address = malloc(size);
        if (address == 0) {
            throw new OutOfMemoryError("malloc found no room for " + size + " bytes");
        }
        long unused = address;
        try {
            MemorySegment grown = Downcalls.segmentAt(address, size).copyFrom(segment);
            unused = segment.address();
            segment = grown;
        } finally {
            free(unused);
        }
    }

    private static long malloc(long size) {
        try {
            return (long) MALLOC.invokeExact(size);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    void free() {
        free(segment.address());
        segment = MemorySegment.NULL;
    }

    private static void free(long address) {
        try {
            FREE.invokeExact(address);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }
}
