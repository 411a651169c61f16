package io.tickloop.backend.posix;

import static io.tickloop.backend.posix.Downcalls.INT;
import static io.tickloop.backend.posix.Downcalls.LONG;
import static io.tickloop.backend.posix.Downcalls.POINTER;
import static io.tickloop.backend.posix.Downcalls.unchecked;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;

/** libc's {@code ppoll}, for one backend. */
public final class PollCalls {
    /** The result of a poll of more entries than the process may have descriptors. */
    public static final int TOO_MANY = -Errno.EINVAL;

    private static final HotFunction PPOLL =
            HotFunction.link("ppoll", FunctionDescriptor.of(INT, POINTER, LONG, POINTER, POINTER));

    private final Errno errno;
    private final Timespec timespec;

    /**
     * Prepares the call.
     *
     * @param resources owns its memory
     */
    public PollCalls(Resources resources) {
        errno = new Errno(resources);
        timespec = new Timespec(resources);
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
