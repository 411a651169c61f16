package io.tickloop.backend.posix;

import static io.tickloop.backend.posix.Downcalls.INT;
import static io.tickloop.backend.posix.Downcalls.LONG;
import static io.tickloop.backend.posix.Downcalls.link;
import static io.tickloop.backend.posix.Downcalls.unchecked;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/** How late the kernel may end the current thread's timed waits, so as to batch them. */
final class TimerSlack {
    private static final int PR_SET_TIMERSLACK = 29;
    private static final int PR_GET_TIMERSLACK = 30;

    /** Zero would mean "the default". */
    private static final int LEAST_NANOS = 1;

    private static final MethodHandle PRCTL =
            link("prctl", FunctionDescriptor.of(INT, INT, LONG, LONG, LONG, LONG), Linker.Option.firstVariadicArg(1));

    private TimerSlack() {}

    /** Lowers the slack and returns what to {@link #restore}. A real-time thread has none, and a sandbox may refuse. */
    static int lower() {
        int usual = current();
        if (usual > LEAST_NANOS) {
            prctl(PR_SET_TIMERSLACK, LEAST_NANOS);
        }
        return usual;
    }

    static void restore(int usual) {
        if (usual > LEAST_NANOS) {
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
