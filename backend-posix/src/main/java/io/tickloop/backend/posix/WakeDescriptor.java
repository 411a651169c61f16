package io.tickloop.backend.posix;

import static io.tickloop.backend.posix.Downcalls.ERRNO;
import static io.tickloop.backend.posix.Downcalls.INT;
import static io.tickloop.backend.posix.Downcalls.LONG;
import static io.tickloop.backend.posix.Downcalls.POINTER;
import static io.tickloop.backend.posix.Downcalls.link;
import static io.tickloop.backend.posix.Downcalls.unchecked;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The eventfd that ends a wait. Any thread may signal it, also during and after the close.
 *
 * <p>{@link #users} counts the signals in flight, and its sign bit says that the descriptor is closed or closing. A
 * signal joins only while that bit is clear. Whoever leaves the word at "closed, no users" closes the descriptor. So no
 * write reaches a closed or reused number, and nobody waits.
 */
public final class WakeDescriptor {
    /** {@code O_CLOEXEC | O_NONBLOCK}, which eventfd and timerfd both take. */
    static final int CLOSE_ON_EXEC_NON_BLOCKING = 0x80800;

    private static final int CLOSED = Integer.MIN_VALUE;
    private static final MethodHandle EVENTFD = link("eventfd", FunctionDescriptor.of(INT, INT, INT), ERRNO);
    private static final MethodHandle WRITE = link("eventfd_write", FunctionDescriptor.ofVoid(INT, LONG));
    private static final MethodHandle READ = link("eventfd_read", FunctionDescriptor.ofVoid(INT, POINTER));

    /** More than {@code java.lang.invoke.MethodHandle.CUSTOMIZE_THRESHOLD} can be set to. */
    private static final int CALLS_UNTIL_LINKED = 130;

    // A handle allocates and runs deep at its first call and its 128th. A wake that failed would leave the loop asleep
    // with work that has been accepted, so those calls are made here, on no descriptor.
    static {
        for (int call = 0; call < CALLS_UNTIL_LINKED; call++) {
            write(-1);
        }
    }

    private final AtomicInteger users = new AtomicInteger();
    private final NativeMemory counter;
    private final int descriptor;

    /** Opens the eventfd, which the resources close. */
    public WakeDescriptor(Resources resources) throws IOException {
        counter = resources.allocate(Long.BYTES);
        descriptor = Errno.check("eventfd", eventfd(new Errno(resources)));
        resources.onRelease(this::close);
    }

    private static int eventfd(Errno errno) {
        try {
            return errno.resultOf((int) EVENTFD.invokeExact(errno.state, 0, CLOSE_ON_EXEC_NON_BLOCKING));
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /** {@return the descriptor, which is readable once signalled} */
    public int descriptor() {
        return descriptor;
    }

    /** Makes it unreadable again. An edge-triggered watcher has no need to. */
    public void drain() {
        try {
            READ.invokeExact(descriptor, counter.segment().address());
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /** Makes it readable. */
    public void signal() {
        if (!join()) {
            return;
        }
        try {
            write(descriptor);
        } finally {
            if (users.decrementAndGet() == CLOSED) {
                Resources.close(descriptor);
            }
        }
    }

    /** It can fail only once the counter has reached 2^64 - 2. */
    private static void write(int descriptor) {
        try {
            WRITE.invokeExact(descriptor, 1L);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    private boolean join() {
        int count = users.get();
        while (count >= 0 && !users.compareAndSet(count, count + 1)) {
            count = users.get();
        }
        return count >= 0;
    }

    private void close() {
        if (users.get() >= 0 && users.getAndAdd(CLOSED) == 0) {
            Resources.close(descriptor);
        }
    }
}
