package io.tickloop.backend.posix;

import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Sleeps on behalf of virtual threads. One that blocked in a native call would keep its carrier, and a few idle loops
 * would then stop all other virtual threads, those that should wake them included.
 */
public final class PlatformThreads {
    /** Not made by a static initializer, whose failure for want of memory would be final. */
    private static volatile @Nullable Executor pool;

    private PlatformThreads() {}

    /**
     * Returns only when the call has, since it uses the backend's memory. So all is allocated before the call starts.
     * The interrupt flag is kept.
     */
    public static int call(BlockingCall call) throws IOException {
        var handover = new Handover(call);
        pool().execute(handover);
        return handover.join();
    }

    /** A race makes a spare pool, whose threads end by themselves. */
    private static Executor pool() {
        Executor known = pool;
        if (known == null) {
            known = new ThreadPoolExecutor(
                    0,
                    Integer.MAX_VALUE,
                    1,
                    TimeUnit.SECONDS,
                    new SynchronousQueue<>(),
                    Thread.ofPlatform()
                            .name("tickloop-wait-", 1)
                            .daemon()
                            .inheritInheritableThreadLocals(false)
                            .factory());
            pool = known;
        }
        return known;
    }

    /** A system call that waits. */
    @FunctionalInterface
    public interface BlockingCall {
        int run() throws IOException;
    }

    private static final class Handover implements Runnable {
        private final Thread caller = Thread.currentThread();
        private final BlockingCall call;
        private int result;
        private @Nullable Throwable failure;

        /** Publishes the result or the failure. */
        private volatile boolean done;

        Handover(BlockingCall call) {
            this.call = call;
            // Resolves the class now, which allocates the first time.
            LockSupport.unpark(null);
        }

        @Override
        public void run() {
            try {
                result = call.run();
            } catch (Throwable thrown) {
                failure = thrown;
            }
            done = true;
            LockSupport.unpark(caller);
        }

        int join() throws IOException {
            boolean interrupted = false;
            while (!done) {
                interrupted |= Thread.interrupted();
                park();
            }
            if (interrupted) {
                caller.interrupt();
            }
            if (failure instanceof IOException refused) {
                throw refused;
            }
            if (failure != null) {
                throw Downcalls.unchecked(failure);
            }
            return result;
        }

        private void park() {
            try {
                LockSupport.park(this);
            } catch (OutOfMemoryError noRoomForTheStack) {
                Thread.onSpinWait();
            }
        }
    }
}
