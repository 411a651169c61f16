package io.tickloop.backend.posix;

import static io.tickloop.backend.posix.Downcalls.INT;
import static io.tickloop.backend.posix.Downcalls.LONG;
import static io.tickloop.backend.posix.Downcalls.POINTER;
import static io.tickloop.backend.posix.Downcalls.unchecked;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The libc functions that only the poll backend needs, for one backend. */
public final class PollCalls {
    private static final int LARGEST_STAT_BYTES = 144;
    private static final int S_IFMT = 0xF000;
    private static final int S_IFDIR = 0x4000;
    private static final int S_IFBLK = 0x6000;
    private static final int S_IFREG = 0x8000;

    private static final HotFunction PPOLL =
            HotFunction.link("ppoll", FunctionDescriptor.of(INT, POINTER, LONG, POINTER, POINTER));

    /** For {@code fstat}, which glibc exports only since 2.33. */
    private static final HotFunction SYSCALL =
            HotFunction.linkVariadic("syscall", FunctionDescriptor.of(LONG, LONG, LONG, POINTER), 1);

    private final Architecture architecture = Architecture.current();
    private final Errno errno;
    private final Timespec timespec;
    private final MemorySegment stat;

    /**
     * Prepares the calls.
     *
     * @param resources owns their memory
     */
    public PollCalls(Resources resources) {
        errno = new Errno(resources);
        timespec = new Timespec(resources);
        stat = resources.allocate(LARGEST_STAT_BYTES).segment();
    }

    /**
     * Calls {@code ppoll}.
     *
     * @param entries the address of an array of {@code pollfd}
     * @param count its length
     * @param timeoutNanos the longest wait, or {@link io.tickloop.spi.Backend#FOREVER}
     * @return the number of entries with events, which is zero after a signal
     * @throws IOException if the call fails
     */
    public int poll(long entries, int count, long timeoutNanos) throws IOException {
        return Errno.checkWait("ppoll", ppoll(entries, count, timespec.pointerTo(timeoutNanos)));
    }

    private int ppoll(long entries, long count, long timeout) {
        try {
            int result = (int) PPOLL.plain().invokeExact(entries, count, timeout, 0L);
            return result >= 0
                    ? result
                    : errno.resultOf((int)
                            PPOLL.withErrno().invokeExact(errno.state, entries, count, timespec.pointerTo(0), 0L));
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /**
     * Refuses a descriptor that {@code ppoll} would report at once and for ever.
     *
     * @param registration a raw descriptor's
     * @throws IOException if it is not open, or stands for a regular file, a directory or a disk
     */
    public void requirePollable(Registration registration) throws IOException {
        int result = fstat(registration.descriptor());
        if (result < 0) {
            throw registration.refused(Errno.describe("fstat", result));
        }
        int type = stat.get(ValueLayout.JAVA_INT, architecture.statModeOffset) & S_IFMT;
        if (type == S_IFREG || type == S_IFDIR || type == S_IFBLK) {
            throw registration.refused(Registration.ALWAYS_READY);
        }
    }

    private int fstat(long descriptor) {
        long number = architecture.fstatNumber;
        try {
            long result = (long) SYSCALL.plain().invokeExact(number, descriptor, stat.address());
            return result >= 0
                    ? 0
                    : errno.resultOf((int)
                            (long) SYSCALL.withErrno().invokeExact(errno.state, number, descriptor, stat.address()));
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }
}
