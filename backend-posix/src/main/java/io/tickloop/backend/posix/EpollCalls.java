package io.tickloop.backend.posix;

import static io.tickloop.backend.posix.Downcalls.ERRNO;
import static io.tickloop.backend.posix.Downcalls.INT;
import static io.tickloop.backend.posix.Downcalls.POINTER;
import static io.tickloop.backend.posix.Downcalls.link;
import static io.tickloop.backend.posix.Downcalls.unchecked;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** libc's epoll functions, for one backend. */
public final class EpollCalls {
    private static final int EPOLL_CLOEXEC = 0x80000;

    private static final MethodHandle CREATE = link("epoll_create1", FunctionDescriptor.of(INT, INT), ERRNO);
    private static final HotFunction CONTROL =
            HotFunction.link("epoll_ctl", FunctionDescriptor.of(INT, INT, INT, INT, POINTER));
    private static final HotFunction WAIT =
            HotFunction.link("epoll_wait", FunctionDescriptor.of(INT, INT, POINTER, INT, INT));
    private static final @Nullable HotFunction PWAIT2 = HotFunction.linkIfPresent(
                    "epoll_pwait2", FunctionDescriptor.of(INT, INT, POINTER, INT, POINTER, POINTER))
            .orElse(null);

    private final Errno errno;
    private final Timespec timespec;

    /**
     * Prepares the calls.
     *
     * @param resources owns their memory
     */
    public EpollCalls(Resources resources) {
        errno = new Errno(resources);
        timespec = new Timespec(resources);
    }

    /**
     * Calls {@code epoll_create1}.
     *
     * @return the new epoll descriptor, for the caller to close
     * @throws IOException if the system refuses
     */
    public int create() throws IOException {
        return Errno.check("epoll_create1", create1());
    }

    private int create1() {
        try {
            return errno.resultOf((int) CREATE.invokeExact(errno.state, EPOLL_CLOEXEC));
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /**
     * Calls {@code epoll_ctl}.
     *
     * @param epoll the epoll descriptor
     * @param operation add, modify or delete
     * @param descriptor what it applies to
     * @param event the address of an {@code epoll_event}
     * @return zero, or the negated {@code errno}
     */
    public int control(int epoll, int operation, int descriptor, long event) {
        if (tryControl(epoll, operation, descriptor, event)) {
            return 0;
        }
        try {
            return errno.resultOf(
                    (int) CONTROL.withErrno().invokeExact(errno.state, epoll, operation, descriptor, event));
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /**
     * Calls {@code epoll_ctl}, and needs no memory even if that fails.
     *
     * @param epoll the epoll descriptor
     * @param operation add, modify or delete
     * @param descriptor what it applies to
     * @param event the address of an {@code epoll_event}
     * @return whether it succeeded
     */
    public boolean tryControl(int epoll, int operation, int descriptor, long event) {
        try {
            return (int) CONTROL.plain().invokeExact(epoll, operation, descriptor, event) >= 0;
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /**
     * Calls {@code epoll_wait}.
     *
     * @param epoll the epoll descriptor
     * @param events the address of the results
     * @param capacity how many fit there
     * @param timeoutMillis the longest wait, or -1 for no limit
     * @return the number of results, which is zero after a signal
     * @throws IOException if the call fails
     */
    public int waitMillis(int epoll, long events, int capacity, int timeoutMillis) throws IOException {
        return Errno.checkWait("epoll_wait", epollWait(epoll, events, capacity, timeoutMillis));
    }

    private int epollWait(int epoll, long events, int capacity, int timeoutMillis) {
        try {
            int result = plainWait(epoll, events, capacity, timeoutMillis);
            if (result < 0) {
                result = plainWait(epoll, events, capacity, 0);
            }
            return result >= 0
                    ? result
                    : errno.resultOf((int) WAIT.withErrno().invokeExact(errno.state, epoll, events, capacity, 0));
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    private static int plainWait(int epoll, long events, int capacity, int timeoutMillis) throws Throwable {
        return (int) WAIT.plain().invokeExact(epoll, events, capacity, timeoutMillis);
    }

    /**
     * Calls {@code epoll_pwait2}, if {@link #canWaitNanos} allows it.
     *
     * @param epoll the epoll descriptor
     * @param events the address of the results
     * @param capacity how many fit there
     * @param timeoutNanos the longest wait, or {@link io.tickloop.spi.Backend#FOREVER}
     * @return the number of results, which is zero after a signal
     * @throws IOException if the call fails
     */
    public int waitNanos(int epoll, long events, int capacity, long timeoutNanos) throws IOException {
        return Errno.checkWait("epoll_pwait2", pwait2(epoll, events, capacity, timespec.pointerTo(timeoutNanos)));
    }

    /**
     * Tries {@code epoll_pwait2}. It needs Linux 5.11 and glibc 2.35, and some sandboxes refuse it.
     *
     * @return whether it works
     */
    public boolean canWaitNanos() {
        // Only a kernel that has run the call finds fault with the descriptor.
        return pwait2(-1, 0, 1, timespec.pointerTo(0)) == -Errno.EBADF;
    }

    private int pwait2(int epoll, long events, int capacity, long timeout) {
        if (PWAIT2 == null) {
            return -Errno.ENOSYS;
        }
        try {
            int result = plainPwait2(PWAIT2, epoll, events, capacity, timeout);
            if (result < 0) {
                result = plainPwait2(PWAIT2, epoll, events, capacity, timespec.pointerTo(0));
            }
            return result >= 0
                    ? result
                    : errno.resultOf((int) PWAIT2.withErrno()
                            .invokeExact(errno.state, epoll, events, capacity, timespec.pointerTo(0), 0L));
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    private static int plainPwait2(HotFunction pwait2, int epoll, long events, int capacity, long timeout)
            throws Throwable {
        return (int) pwait2.plain().invokeExact(epoll, events, capacity, timeout, 0L);
    }
}
