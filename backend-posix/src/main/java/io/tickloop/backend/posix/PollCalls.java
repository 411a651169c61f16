package io.tickloop.backend.posix;

import static io.tickloop.backend.posix.Downcalls.ERRNO;
import static io.tickloop.backend.posix.Downcalls.INT;
import static io.tickloop.backend.posix.Downcalls.LONG;
import static io.tickloop.backend.posix.Downcalls.POINTER;
import static io.tickloop.backend.posix.Downcalls.link;
import static io.tickloop.backend.posix.Downcalls.unchecked;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/** The libc functions that only the poll backend needs, for one backend. */
public final class PollCalls {
    private static final int LARGEST_STAT_BYTES = 144;
    private static final int S_IFMT = 0xF000;
    private static final int S_IFDIR = 0x4000;
    private static final int S_IFBLK = 0x6000;
    private static final int S_IFREG = 0x8000;

    private static final MethodHandle PPOLL =
            link("ppoll", FunctionDescriptor.of(INT, POINTER, LONG, POINTER, POINTER), ERRNO);

    /** For {@code fstat}, which glibc exports only since 2.33. */
    private static final MethodHandle SYSCALL =
            link("syscall", FunctionDescriptor.of(LONG, LONG, LONG, POINTER), ERRNO, Linker.Option.firstVariadicArg(1));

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
            return errno.resultOf((int) PPOLL.invokeExact(errno.state, entries, count, timeout, 0L));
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
        try {
            return errno.resultOf((int) (long)
                    SYSCALL.invokeExact(errno.state, (long) architecture.fstatNumber, descriptor, stat.address()));
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }
}
