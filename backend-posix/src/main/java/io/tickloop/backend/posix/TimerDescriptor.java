package io.tickloop.backend.posix;

import static io.tickloop.backend.posix.Downcalls.ERRNO;
import static io.tickloop.backend.posix.Downcalls.INT;
import static io.tickloop.backend.posix.Downcalls.POINTER;
import static io.tickloop.backend.posix.Downcalls.link;
import static io.tickloop.backend.posix.Downcalls.unchecked;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** A timerfd on the monotonic clock. It has no slack, and setting it clears an expiry, so it is never read. */
public final class TimerDescriptor {
    private static final int CLOCK_MONOTONIC = 1;

    private static final MethodHandle CREATE = link("timerfd_create", FunctionDescriptor.of(INT, INT, INT), ERRNO);
    private static final HotFunction SET_TIME =
            HotFunction.link("timerfd_settime", FunctionDescriptor.of(INT, INT, INT, POINTER, POINTER));

    private final Errno errno;

    /** A {@code struct itimerspec}: the interval, which stays zero, and then the delay. */
    private final MemorySegment setting;

    private final int descriptor;
    private boolean armed;

    /** By {@link System#nanoTime}, read before the timer was set, so it never expires sooner. */
    private long expiresAt;

    TimerDescriptor(Resources resources) throws IOException {
        errno = new Errno(resources);
        setting = resources.allocate(2 * Timespec.BYTES).segment().fill((byte) 0);
        descriptor = Errno.check("timerfd_create", create());
        resources.onRelease(() -> Resources.close(descriptor));
    }

    private int create() {
        try {
            return errno.resultOf(
                    (int) CREATE.invokeExact(errno.state, CLOCK_MONOTONIC, WakeDescriptor.CLOSE_ON_EXEC_NON_BLOCKING));
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /** {@return the descriptor, which is readable once the delay has passed} */
    public int descriptor() {
        return descriptor;
    }

    /**
     * Replaces the timer's setting.
     *
     * @param delayNanos the time until it expires, which is not zero
     * @throws IOException if the call fails
     */
    public void expireIn(long delayNanos) throws IOException {
        arm(delayNanos, System.nanoTime());
    }

    /** Makes sure that it expires after {@code now}, and no later than the deadline. */
    void expireBy(long deadline, long now) throws IOException {
        if (!armed || hasExpired(now) || expiresAt - deadline > 0) {
            arm(deadline - now, now);
        }
    }

    boolean hasExpired(long now) {
        return armed && now - expiresAt >= 0;
    }

    void disarm() throws IOException {
        set(0);
        armed = false;
    }

    private void arm(long delayNanos, long now) throws IOException {
        set(delayNanos);
        armed = true;
        expiresAt = now + delayNanos;
    }

    private void set(long delayNanos) throws IOException {
        Timespec.write(setting, Timespec.BYTES, delayNanos);
        Errno.check("timerfd_settime", setTime());
    }

    private int setTime() {
        try {
            int result = (int) SET_TIME.plain().invokeExact(descriptor, 0, setting.address(), 0L);
            return result >= 0
                    ? result
                    : errno.resultOf(
                            (int) SET_TIME.withErrno().invokeExact(errno.state, descriptor, 0, setting.address(), 0L));
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }
}
