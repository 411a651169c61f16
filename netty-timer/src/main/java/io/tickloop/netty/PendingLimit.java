package io.tickloop.netty;

import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A timer's {@code maxPendingTimeouts}. Without one it counts nothing, which spares threads a counter that they would
 * all share. It is thread-safe.
 */
final class PendingLimit {
    /**
     * The adds that were counted and have then thrown. It changes under this object's monitor, and not through a
     * method, for which there may be no stack.
     */
    volatile long failedAdds;

    private final long most;
    private final AtomicLong counted = new AtomicLong();

    PendingLimit(long most) {
        this.most = most;
    }

    boolean exists() {
        return most > 0;
    }

    /** Counts a new timeout, or throws. */
    void acquire() {
        while (most > 0) {
            long before = counted.get();
            if (before - failedAdds >= most) {
                throw new RejectedExecutionException(most + " timeouts are pending, which is this timer's limit:"
                        + " try again later, or raise maxPendingTimeouts");
            }
            if (counted.compareAndSet(before, before + 1)) {
                return;
            }
        }
    }

    /** Called once for each timeout, as it expires or is cancelled. */
    void release() {
        if (most > 0) {
            counted.decrementAndGet();
        }
    }

    long pending() {
        long failed = failedAdds; // Read first, so that the difference is never negative.
        return counted.get() - failed;
    }
}
