package io.tickloop.backend.posix;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Sleeps on behalf of virtual threads. One that blocked in a native call would keep its carrier, and a few idle loops
 * would then stop all other virtual threads, those that should wake them included.
 */
final class PlatformThreads {
    private static final Executor POOL = new ThreadPoolExecutor(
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

    private PlatformThreads() {}

    /** Returns only when the call has, since it uses the backend's memory. The interrupt flag is kept. */
    static int call(BlockingCall call) throws IOException {
        try {
            return CompletableFuture.supplyAsync(() -> callUnchecked(call), POOL)
                    .join();
        } catch (CompletionException failure) {
            throw new IOException("The wait on behalf of a virtual thread failed", failure.getCause());
        }
    }

    private static int callUnchecked(BlockingCall call) {
        try {
            return call.run();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @FunctionalInterface
    interface BlockingCall {
        int run() throws IOException;
    }
}
