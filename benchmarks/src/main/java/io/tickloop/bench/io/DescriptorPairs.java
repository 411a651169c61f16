package io.tickloop.bench.io;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.tickloop.Callback;
import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Libc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Socket pairs as raw descriptors. They never block, so the calls on them may be critical ones. */
final class DescriptorPairs implements AutoCloseable {
    private static final int AF_UNIX = 1;
    private static final int SOCK_STREAM = 1;
    private static final int SOCK_NONBLOCK = 0x800;

    private static final FunctionDescriptor TRANSFER = FunctionDescriptor.of(JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG);
    private static final MethodHandle READ = Libc.nonBlocking("read", TRANSFER);
    private static final MethodHandle WRITE = Libc.nonBlocking("write", TRANSFER);
    private static final MethodHandle CLOSE = Libc.nonBlocking("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT));
    private static final MethodHandle SOCKETPAIR =
            Libc.nonBlocking("socketpair", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, ADDRESS));

    private final Arena arena = Arena.ofConfined();
    private final long buffer = arena.allocate(1).address();
    private final int[] readers;
    private final int[] writers;

    DescriptorPairs(int count) throws IOException {
        readers = new int[count];
        writers = new int[count];
        MemorySegment ends = arena.allocate(JAVA_INT, 2);
        for (int pair = 0; pair < count; pair++) {
            open(ends);
            readers[pair] = ends.getAtIndex(JAVA_INT, 0);
            writers[pair] = ends.getAtIndex(JAVA_INT, 1);
        }
    }

    private static void open(MemorySegment ends) throws IOException {
        try {
            Check.equal(0, (int) SOCKETPAIR.invokeExact(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends), "the status");
        } catch (Throwable failure) {
            throw new IOException("socketpair failed; is the limit on open files too low?", failure);
        }
    }

    /** Reads one byte, and returns whether there was one. */
    boolean read(int pair) throws IOException {
        try {
            return (long) READ.invokeExact(readers[pair], buffer, 1L) == 1;
        } catch (Throwable failure) {
            throw new IOException("read failed", failure);
        }
    }

    /** Writes one byte to the other end. */
    void write(int pair) throws IOException {
        try {
            Check.equal(1, (long) WRITE.invokeExact(writers[pair], buffer, 1L), "bytes written");
        } catch (Throwable failure) {
            throw new IOException("write failed", failure);
        }
    }

    IoEvent newReader(EventBase base, int pair, Callback<IoEvent> callback) {
        return base.newIo(readers[pair], Interest.READ, callback);
    }

    @Override
    public void close() throws IOException {
        try (arena) {
            for (int pair = 0; pair < readers.length; pair++) {
                Check.equal(0, (int) CLOSE.invokeExact(readers[pair]), "the status");
                Check.equal(0, (int) CLOSE.invokeExact(writers[pair]), "the status");
            }
        } catch (Throwable failure) {
            throw new IOException("close failed", failure);
        }
    }
}
