package io.tickloop.backend.posix;

import static io.tickloop.backend.posix.Downcalls.ERRNO;
import static io.tickloop.backend.posix.Downcalls.INT;
import static io.tickloop.backend.posix.Downcalls.LONG;
import static io.tickloop.backend.posix.Downcalls.POINTER;
import static io.tickloop.backend.posix.Downcalls.unchecked;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Finds the files that have no readiness, which {@code ppoll} would report at once and for ever.
 *
 * <p>The type does not tell. A terminal has readiness and {@code /dev/null} has none, though both are devices, and a
 * message queue and {@code /proc/mounts} have it though they are regular files. Only {@code epoll_ctl} says which is
 * which, so it is asked about those types. Where no epoll instance can be had, devices pass and the rest do not.
 */
public final class Pollability {
    private static final int LARGEST_STAT_BYTES = 144;
    private static final int S_IFMT = 0xF000;
    private static final int S_IFIFO = 0x1000;
    private static final int S_IFCHR = 0x2000;
    private static final int S_IFSOCK = 0xC000;

    /** The type of an eventfd, a signalfd and the like. */
    private static final int ANONYMOUS = 0;

    private static final int EPOLL_CLOEXEC = 0x80000;
    private static final int EPOLL_CTL_DEL = 2;

    /** For {@code fstat}, which glibc exports only since 2.33. */
    private static final HotFunction SYSCALL =
            HotFunction.linkVariadic("syscall", FunctionDescriptor.of(LONG, LONG, LONG, POINTER), 1);

    private static final RareFunction CREATE = new RareFunction("epoll_create1", FunctionDescriptor.of(INT, INT));
    private static final RareFunction CONTROL =
            new RareFunction("epoll_ctl", FunctionDescriptor.of(INT, INT, INT, INT, POINTER), ERRNO);

    private final Architecture architecture = Architecture.current();
    private final Errno errno;
    private final MemorySegment stat;

    /**
     * Prepares the calls.
     *
     * @param resources owns their memory
     */
    public Pollability(Resources resources) {
        errno = new Errno(resources);
        stat = resources.allocate(LARGEST_STAT_BYTES).segment();
    }

    /**
     * Refuses a descriptor that epoll would refuse.
     *
     * @param registration a raw descriptor's
     * @throws IOException if it is not open, or its file has no readiness
     */
    public void require(Registration registration) throws IOException {
        int result = fstat(registration.descriptor());
        if (result < 0) {
            throw registration.refused(Errno.describe("fstat", result));
        }
        int type = stat.get(ValueLayout.JAVA_INT, architecture.statModeOffset) & S_IFMT;
        if (type == S_IFSOCK || type == S_IFIFO || type == ANONYMOUS) {
            return;
        }
        int answer = askEpoll(registration.descriptor());
        boolean pollable = answer == -Errno.ENOENT || (answer != -Errno.EPERM && type == S_IFCHR);
        if (!pollable) {
            throw registration.refused(Registration.ALWAYS_READY);
        }
    }

    /**
     * Deletes the descriptor from an empty epoll instance, which fails with {@code EPERM} if the file has no readiness
     * and with {@code ENOENT} if it has. Returns zero if there is no instance.
     */
    private int askEpoll(int descriptor) {
        try {
            int epoll = (int) CREATE.handle().invokeExact(EPOLL_CLOEXEC);
            if (epoll < 0) {
                return 0;
            }
            try {
                return errno.resultOf(
                        (int) CONTROL.handle().invokeExact(errno.state, epoll, EPOLL_CTL_DEL, descriptor, 0L));
            } finally {
                Resources.close(epoll);
            }
        } catch (Throwable thrown) {
            throw unchecked(thrown);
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
