package io.tickloop.backend.posix;

import static io.tickloop.backend.posix.Downcalls.INT;
import static io.tickloop.backend.posix.Downcalls.POINTER;
import static io.tickloop.backend.posix.Downcalls.link;
import static io.tickloop.backend.posix.Downcalls.unchecked;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/**
 * Takes the {@code errno} of one backend's calls. They return it negated, as the kernel does, so that an expected
 * failure costs no exception.
 */
public final class Errno {
    /** Operation not permitted. */
    public static final int EPERM = 1;

    /** No such file or directory. */
    public static final int ENOENT = 2;

    /** File exists. */
    public static final int EEXIST = 17;

    static final int EINTR = 4;
    static final int EBADF = 9;
    static final int EINVAL = 22;
    static final int EMFILE = 24;
    static final int ENOSYS = 38;

    private static final MethodHandle STRERROR = link("strerror", FunctionDescriptor.of(POINTER, INT));
    private static final MemoryLayout STATE = Linker.Option.captureStateLayout();
    private static final long OFFSET = STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));

    final MemorySegment state;

    Errno(Resources resources) {
        state = resources.allocate(STATE.byteSize()).segment();
    }

    /** Turns libc's -1 into the negated {@code errno}. */
    int resultOf(int returned) {
        return returned >= 0 ? returned : -state.get(ValueLayout.JAVA_INT, OFFSET);
    }

    /** Passes a call's result on, or throws its error. */
    static int check(String call, int result) throws IOException {
        if (result < 0) {
            throw new IOException(describe(call, result));
        }
        return result;
    }

    /**
     * Checks the result of a wait. One that a signal ended has found nothing: the loop, which has the clock, works out
     * what remains of the timeout.
     */
    static int checkWait(String call, int result) throws IOException {
        return result == -EINTR ? 0 : check(call, result);
    }

    /**
     * Describes a failed call.
     *
     * @param call the function's name
     * @param result the negated {@code errno}
     * @return the name, libc's words for the error, and its number
     */
    public static String describe(String call, int result) {
        String remedy = result == -EMFILE ? "; close some descriptors or raise the limit (ulimit -n)" : "";
        return call + " failed: " + strerror(-result) + " (errno " + -result + ")" + remedy;
    }

    private static String strerror(int errno) {
        try {
            return Downcalls.segmentAt((long) STRERROR.invokeExact(errno), Integer.MAX_VALUE)
                    .getString(0);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }
}
