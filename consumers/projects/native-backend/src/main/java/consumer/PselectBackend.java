package consumer;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.tickloop.backend.posix.spi.DescriptorBackend;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** A complete backend on pselect(2). It prefers brevity to speed: each wait builds its sets anew. */
final class PselectBackend extends DescriptorBackend {
    private static final int EINTR = 4;

    @SuppressWarnings("restricted")
    private static final MethodHandle PSELECT = Linker.nativeLinker()
            .downcallHandle(
                    Linker.nativeLinker().defaultLookup().find("pselect").orElseThrow(),
                    FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS),
                    Linker.Option.captureCallState("errno"));

    private final Map<Watch, Integer> descriptors = new HashMap<>();
    private BitSet readable = new BitSet();
    private BitSet writable = new BitSet();

    PselectBackend() throws IOException {}

    @Override
    protected void apply(Watch watch, int descriptor) {
        descriptors.put(watch, descriptor);
    }

    @Override
    protected void remove(Watch watch) {
        descriptors.remove(watch);
    }

    @Override
    protected int poll(long timeoutNanos) throws IOException {
        var reading = new BitSet();
        var writing = new BitSet();
        reading.set(wakeDescriptor());
        descriptors.forEach((watch, descriptor) -> {
            reading.set(descriptor, watch.wantsRead());
            writing.set(descriptor, watch.wantsWrite());
        });
        // Linux takes sets of any length, not only FD_SETSIZE, and they have the layout of a BitSet's words.
        int bits = Math.max(reading.length(), writing.length());
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment reads = arena.allocateFrom(JAVA_LONG, Arrays.copyOf(reading.toLongArray(), bits / 64 + 1));
            MemorySegment writes = arena.allocateFrom(JAVA_LONG, Arrays.copyOf(writing.toLongArray(), bits / 64 + 1));
            int count = pselect(arena, bits, reads, writes, timeoutNanos);
            readable = BitSet.valueOf(reads.toArray(JAVA_LONG));
            writable = BitSet.valueOf(writes.toArray(JAVA_LONG));
            return count;
        }
    }

    private static int pselect(Arena arena, int bits, MemorySegment reads, MemorySegment writes, long nanos)
            throws IOException {
        MemorySegment none = MemorySegment.NULL;
        MemorySegment timeout = arena.allocateFrom(JAVA_LONG, nanos / 1_000_000_000, nanos % 1_000_000_000);
        MemorySegment errno = arena.allocate(Linker.Option.captureStateLayout());
        int count;
        try {
            count = (int) PSELECT.invokeExact(errno, bits, reads, writes, none, timeout, none);
        } catch (Error error) {
            throw error;
        } catch (Throwable thrown) {
            throw new IOException(thrown);
        }
        if (count < 0 && errno.get(JAVA_INT, 0) != EINTR) {
            throw new IOException("pselect failed with errno " + errno.get(JAVA_INT, 0));
        }
        return Math.max(count, 0);
    }

    @Override
    protected void report(int count, Sink sink) throws IOException {
        if (readable.get(wakeDescriptor())) {
            clearWake();
        }
        for (Map.Entry<Watch, Integer> entry : descriptors.entrySet()) {
            ready(entry.getKey(), readable.get(entry.getValue()), writable.get(entry.getValue()), false, sink);
        }
    }
}
