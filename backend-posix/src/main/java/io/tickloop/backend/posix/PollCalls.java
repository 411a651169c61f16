package io.tickloop.backend.posix;

import static io.tickloop.backend.posix.Downcalls.INT;
import static io.tickloop.backend.posix.Downcalls.LONG;
import static io.tickloop.backend.posix.Downcalls.POINTER;
import static io.tickloop.backend.posix.Downcalls.unchecked;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** libc's {@code ppoll}, for one backend. */
public final class PollCalls {
    /** The result of a poll of more entries than the process may have descriptors. */
    public static final int TOO_MANY = -Errno.EINVAL;

    /** The size of a {@code pollfd}, which starts with the descriptor. */
    public static final long ENTRY_BYTES = 8;

    /** Where it has the events that are wanted. */
    public static final long EVENTS_OFFSET = 4;

    /** Where it has the events that happened. */
    public static final long RETURNED_EVENTS_OFFSET = 6;

    private static final int POLLNVAL = 0x20;

    private static final HotFunction PPOLL =
            HotFunction.link("ppoll", FunctionDescriptor.of(INT, POINTER, LONG, POINTER, POINTER));

    private final Errno errno;
    private final Timespec timespec;
    private final MemorySegment single;

    /**
     * Prepares the call.
     *
     * @param resources owns its memory
     */
    public PollCalls(Resources resources) {
        errno = new Errno(resources);
        timespec = new Timespec(resources);
        single = resources.allocate(ENTRY_BYTES).segment();
    }

    /**
     * Calls {@code ppoll}.
     *
     * @param entries the address of an array of {@code pollfd}
     * @param count its length
     * @param timeoutNanos the longest wait, or {@link io.tickloop.spi.Backend#FOREVER}
     * @return the number of entries with events, which is zero after a signal, or {@link #TOO_MANY}
     * @throws IOException if the call fails otherwise
     */
    public int poll(long entries, int count, long timeoutNanos) throws IOException {
        int result = ppoll(entries, count, timespec.pointerTo(timeoutNanos));
        return result == TOO_MANY ? result : Errno.checkWait("ppoll", result);
    }

    /**
     * Refuses a descriptor that is not open, which each poll would otherwise report at once.
     *
     * @param registration a raw descriptor's
     * @throws IOException if it is not open
     */
    public void requireOpen(Registration registration) throws IOException {
        if (registration.descriptor() < 0 || (errorsOf(registration.descriptor()) & POLLNVAL) != 0) {
            throw registration.refused(Errno.describe("ppoll", -Errno.EBADF));
        }
    }

    /** Returns the event bits that come unasked. */
    int errorsOf(int descriptor) throws IOException {
        single.set(ValueLayout.JAVA_INT, 0, descriptor);
        single.set(ValueLayout.JAVA_SHORT, EVENTS_OFFSET, (short) 0);
        return poll(single.address(), 1, 0) > 0 ? single.get(ValueLayout.JAVA_SHORT, RETURNED_EVENTS_OFFSET) : 0;
    }

    private int ppoll(long entries, long count, long timeout) {
        try {
            int result = plainPoll(entries, count, timeout);
            if (result < 0) {
                result = plainPoll(entries, count, timespec.pointerTo(0));
            }
            return result >= 0
                    ? result
                    : errno.resultOf((int)
                            PPOLL.withErrno().invokeExact(errno.state, entries, count, timespec.pointerTo(0), 0L));
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    private static int plainPoll(long entries, long count, long timeout) throws Throwable {
        return (int) PPOLL.plain().invokeExact(entries, count, timeout, 0L);
    }
}
