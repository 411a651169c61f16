package io.tickloop.it.executor;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tickloop.EventBase;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a pool of several threads promises beyond one thread. */
@SuppressWarnings("FutureReturnValueIgnored")
class ManyThreadsContractTest extends OnEveryExecutor {
    @BeforeEach
    void needSeveralThreads() {
        assumeTrue(threads > 1, "it takes several threads");
    }

    @Test
    void aTaskThatBlocksHoldsUpNoOtherAndMayWaitForOne() throws Exception {
        assertEquals(
                "inner",
                executor.schedule(
                                () -> executor.schedule(() -> "inner", 1, MILLISECONDS)
                                        .get(),
                                1,
                                MILLISECONDS)
                        .get());
    }

    @Test
    void runsOfAPeriodicTaskNeverOverlap() throws Exception {
        var running = new AtomicInteger();
        var runs = new AtomicInteger();
        Future<?> future = executor.scheduleAtFixedRate(
                () -> {
                    assertEquals(1, running.incrementAndGet());
                    // Many periods pass meanwhile, and the other threads are free.
                    assertDoesNotThrow(
                            () -> executor.schedule(() -> {}, 100, MICROSECONDS).get());
                    running.decrementAndGet();
                    if (runs.incrementAndGet() == 20) {
                        throw boom;
                    }
                },
                0,
                1,
                NANOSECONDS);
        assertSame(boom, assertThrows(ExecutionException.class, future::get).getCause());
        assertHandlerWasTold();
    }

    @Test
    void invokeAnyDoesNotWaitForAnEarlierTaskAndInterruptsIt() throws Exception {
        var entered = new CountDownLatch(1);
        Callable<String> stuck = () -> {
            entered.countDown();
            new CountDownLatch(1).await();
            return "unreachable";
        };
        Callable<String> quick = () -> {
            entered.await();
            return "quick";
        };
        assertEquals("quick", executor.invokeAny(List.of(stuck, quick)));
        executor.shutdown();
        assertTrue(executor.awaitTermination(30, SECONDS));
    }

    @Test
    void aTaskThatHasComeDueAndWaitsForAThreadCanBeCancelledOrHandedBack() throws Exception {
        Semaphore release = jam();
        ScheduledFuture<?> cancelled = executor.schedule(() -> note("cancelled"), 1, NANOSECONDS);
        ScheduledFuture<?> handedBack = executor.schedule(() -> note("handed back"), 1, NANOSECONDS);
        if (!isJdk()) {
            EventBase.of(executor).delay(ms(1)).get();
        }
        assertTrue(cancelled.cancel(false));
        assertEquals(List.of(handedBack), executor.shutdownNow());
        release.release();
        assertTrue(executor.awaitTermination(30, SECONDS));
        assertTrace();
    }
}
