package io.tickloop.backend.posix;

import io.tickloop.spi.Backend;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** A reused {@code struct timespec}. */
final class Timespec {
    static final int BYTES = 2 * Long.BYTES;

    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private final MemorySegment segment;

    Timespec(Resources resources) {
        segment = resources.allocate(BYTES).segment();
    }

    /** Returns the pointer that stands for a timeout, which is null for {@link Backend#FOREVER}. */
    long pointerTo(long timeoutNanos) {
        if (timeoutNanos == Backend.FOREVER) {
            return 0;
        }
        write(segment, 0, timeoutNanos);
        return segment.address();
    }

    static void write(MemorySegment target, long offset, long nanos) {
        target.set(ValueLayout.JAVA_LONG, offset, nanos / NANOS_PER_SECOND);
        target.set(ValueLayout.JAVA_LONG, offset + Long.BYTES, nanos % NANOS_PER_SECOND);
    }
}
