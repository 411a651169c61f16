package io.tickloop.backend.posix;

import static io.tickloop.backend.posix.Downcalls.INT;
import static io.tickloop.backend.posix.Downcalls.LONG;
import static io.tickloop.backend.posix.Downcalls.link;
import static io.tickloop.backend.posix.Downcalls.unchecked;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/** How late the kernel may end the current thread's timed waits, so as to batch them. */
public final class TimerSlack {
    private static final int PR_SET_TIMERSLACK = 29;
    private static final int PR_GET_TIMERSLACK = 30;

    /** Zero would mean "the default". */
    static final int LEAST_NANOS = 1;

    private static final long UNCHANGED = 0;

    private static final MethodHandle PRCTL =
            link("prctl", FunctionDescriptor.of(INT, INT, LONG, LONG, LONG, LONG), Linker.Option.firstVariadicArg(1));

    private TimerSlack() {}

    /**
     * Lowers the slack if it is higher. A real-time thread has none, and a sandbox may refuse.
     *
     * @param nanos the most that it may be
     * @return what to {@link #restore}
     */
    public static long lowerTo(int nanos) {
        long usual = current();
        if (usual <= nanos) {
            return UNCHANGED;
        }
        prctl(PR_SET_TIMERSLACK, nanos);
        return usual;
    }

    /**
     * Undoes {@link #lowerTo}.
     *
     * @param usual what that returned
     */
    public static void restore(long usual) {
        if (usual != UNCHANGED) {
            prctl(PR_SET_TIMERSLACK, usual);
        }
    }

    static int current() {
        return prctl(PR_GET_TIMERSLACK, 0);
    }

    private static int prctl(int option, long argument) {
        try {
            return (int) PRCTL.invokeExact(option, argument, 0L, 0L, 0L);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }
}
