package io.tickloop.testkit;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tickloop.spi.Backend;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Loops on virtual threads. They outnumber the carriers, so if a wait pins one, the last loop never starts. */
abstract class BackendVirtualThreadCases extends BackendCases {

    BackendVirtualThreadCases(BackendConformance suite) {
        super(suite);
    }

    @Test
    @Checks(Rule.VIRTUAL_THREADS)
    void idleLoopsLeaveTheCarriersFree() throws Exception {
        assumeTrue(Runtime.version().feature() >= 21, "this JDK has no virtual threads");
        // A first call may park while classes load, which would let the other loops start.
        await(1);
        runIdleLoops(false, loop -> loop.backend.wake());
        runIdleLoops(!suite.provider().isTimersOnly(), loop -> loop.thread.interrupt());
    }

    private void runIdleLoops(boolean watching, Consumer<IdleLoop> ending) throws Exception {
        int carriers = Integer.getInteger(
                "jdk.virtualThreadScheduler.parallelism", Runtime.getRuntime().availableProcessors());
        var waiting = new CountDownLatch(carriers + 1);
        List<IdleLoop> loops = new ArrayList<>();
        try {
            for (int i = 0; i <= carriers; i++) {
                loops.add(new IdleLoop(watching, waiting));
            }
            loops.forEach(loop -> loop.thread.start());
            assertTrue(
                    waiting.await(PATIENCE.toNanos(), TimeUnit.NANOSECONDS),
                    "idle loops kept another virtual thread from running");
            meanwhile(() -> loops.forEach(loop -> loop.end(ending))).get();
            for (IdleLoop loop : loops) {
                loop.result.get();
            }
        } finally {
            // All are woken before any is joined, since one may need the carrier of another.
            loops.forEach(loop -> loop.end(running -> running.backend.wake()));
            for (IdleLoop loop : loops) {
                loop.thread.join();
                loop.backend.close();
            }
        }
    }

    /** The testkit is compiled for Java 17. */
    private static Thread newVirtualThread(Runnable task) throws ReflectiveOperationException {
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        return (Thread) Class.forName("java.lang.Thread$Builder")
                .getMethod("unstarted", Runnable.class)
                .invoke(builder, task);
    }

    private final class IdleLoop {
        final Backend backend;
        final FutureTask<Boolean> result;
        final Thread thread;
        private volatile boolean ended;

        IdleLoop(boolean watching, CountDownLatch waiting) throws IOException, ReflectiveOperationException {
            backend = suite.provider().open();
            if (watching) {
                var watch = new SuiteWatch(channels.datagram());
                watch.wants = Set.of(Report.READ);
                backend.watch(watch);
            }
            Backend.Sink sink = newSink(Set.of());
            result = new FutureTask<>(() -> {
                waiting.countDown();
                while (!ended) {
                    backend.await(Backend.FOREVER, sink);
                }
                return true;
            });
            thread = newVirtualThread(result);
        }

        void end(Consumer<IdleLoop> ending) {
            ended = true;
            ending.accept(this);
        }
    }
}
