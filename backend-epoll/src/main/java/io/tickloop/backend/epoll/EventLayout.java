package io.tickloop.backend.epoll;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.tickloop.backend.posix.Architecture;
import java.lang.foreign.MemorySegment;

/** Reads and writes arrays of {@code struct epoll_event}. A record, so that the JIT trusts its field. */
record EventLayout(int dataOffset) {
    static final EventLayout NATIVE = of(Architecture.current());

    static EventLayout of(Architecture architecture) {
        return new EventLayout(architecture.epollDataOffset());
    }

    long bytes() {
        return dataOffset + (long) Long.BYTES;
    }

    void write(MemorySegment event, int events, long data) {
        event.set(JAVA_INT, 0, events);
        event.set(JAVA_LONG_UNALIGNED, dataOffset, data);
    }

    int events(MemorySegment array, int index) {
        return array.get(JAVA_INT, index * bytes());
    }

    long data(MemorySegment array, int index) {
        return array.get(JAVA_LONG_UNALIGNED, index * bytes() + dataOffset);
    }
}
