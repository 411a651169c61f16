package io.tickloop.it.executor;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** What the Javadoc of {@link ScheduledExecutorService}, {@link ScheduledFuture} and {@link Delayed} says. */
@SuppressWarnings("FutureReturnValueIgnored")
class SchedulingContractTest extends OnEveryExecutor {
    @Test
    void aDelayedTaskIsNotEarly() throws Exception {
        long start = System.nanoTime();
        ScheduledFuture<Long> future = executor.schedule(System::nanoTime, 5, MILLISECONDS);
        assertTrue(future.get() - start >= MILLISECONDS.toNanos(5));
        assertTrue(future.getDelay(NANOSECONDS) <= 0);
    }

    @Test
    void futuresTellAndCompareTheirDelays() {
        ScheduledFuture<?> hour = executor.schedule(() -> {}, 1, HOURS);
        ScheduledFuture<?> never = executor.schedule(() -> {}, Long.MAX_VALUE, DAYS);
        assertTrue(hour.getDelay(SECONDS) > 3500 && hour.getDelay(SECONDS) <= 3600);
        assertTrue(never.getDelay(DAYS) > 10_000);
        assertTrue(hour.compareTo(never) < 0 && never.compareTo(hour) > 0);
    }

    @Test
    void aFixedRateKeepsToItsScheduleUntilItThrows() {
        long start = System.nanoTime();
        var runs = new AtomicInteger();
        Future<?> future = executor.scheduleAtFixedRate(
                () -> {
                    assertTrue(System.nanoTime() - start >= MILLISECONDS.toNanos(1 + 2L * runs.get()));
                    if (runs.incrementAndGet() == 5) {
                        throw boom;
                    }
                },
                1,
                2,
                MILLISECONDS);
        assertSame(boom, assertThrows(ExecutionException.class, future::get).getCause());
        executor.close();
        assertEquals(5, runs.get());
        assertHandlerWasTold();
    }

    @Test
    void aFixedDelayCountsFromTheEndOfARun() {
        var lastEnd = new AtomicLong(System.nanoTime());
        var runs = new AtomicInteger();
        Future<?> future = executor.scheduleWithFixedDelay(
                () -> {
                    assertTrue(System.nanoTime() - lastEnd.get() >= MILLISECONDS.toNanos(2));
                    if (runs.incrementAndGet() == 4) {
                        throw boom;
                    }
                    lastEnd.set(System.nanoTime());
                },
                2,
                2,
                MILLISECONDS);
        assertSame(boom, assertThrows(ExecutionException.class, future::get).getCause());
        assertHandlerWasTold();
    }

    @Test
    void shutdownFinishesDelayedTasksAndEndsPeriodicOnes() throws Exception {
        Future<?> blocker = occupy();
        Future<String> delayed = executor.schedule(() -> "ran", 2, MILLISECONDS);
        Future<?> periodic = executor.scheduleAtFixedRate(() -> {}, 1, 1, HOURS);
        executor.shutdown();
        assertTrue(executor.isShutdown() && periodic.isCancelled());
        assertThrows(RejectedExecutionException.class, () -> executor.execute(() -> {}));
        assertFalse(executor.awaitTermination(1, MILLISECONDS) || executor.isTerminated());
        blocker.cancel(true);
        assertTrue(executor.awaitTermination(30, SECONDS));
        assertEquals("ran", delayed.resultNow());
    }

    @Test
    void differentFuturesNeverCompareAsEqual() {
        jam();
        List<Delayed> futures = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            futures.add((Delayed) executor.submit(() -> {}));
        }
        futures.add(executor.schedule(() -> {}, Long.MAX_VALUE, DAYS));
        futures.add(executor.schedule(() -> {}, Long.MAX_VALUE, DAYS));
        assertEquals(futures, List.copyOf(new TreeSet<>(futures)));
    }

    @Test
    void aPeriodicTaskTellsTheDelayOfItsNextRun() throws Exception {
        var ran = new CountDownLatch(2);
        List<ScheduledFuture<?>> futures = List.of(
                executor.scheduleAtFixedRate(ran::countDown, -5, 1, HOURS),
                executor.scheduleWithFixedDelay(ran::countDown, -5, 1, HOURS));
        ran.await();
        drain();
        for (ScheduledFuture<?> future : futures) {
            assertTrue(future.getDelay(SECONDS) > 3500 && future.getDelay(SECONDS) <= 3600);
            assertTrue(((RunnableScheduledFuture<?>) future).isPeriodic());
            assertTrue(future.cancel(false));
            assertThrows(CancellationException.class, future::get);
        }
    }

    @Test
    void theLongestPeriodDoesNotWrapAround() throws Exception {
        var runs = new Semaphore(0);
        executor.scheduleAtFixedRate(runs::release, 0, Long.MAX_VALUE, DAYS);
        executor.scheduleWithFixedDelay(runs::release, 0, Long.MAX_VALUE, DAYS);
        runs.acquire(2);
        executor.schedule(() -> {}, 1, MILLISECONDS).get();
        assertEquals(0, runs.availablePermits());
    }

    @Test
    void aPeriodicRunThatShutdownOverlapsIsTheLast() throws Exception {
        Future<?> future = shutDownDuringARun(() -> note("run"));
        assertThrows(CancellationException.class, future::get);
        assertTrace("0 run");
    }

    @Test
    void aPeriodicRunThatShutdownOverlapsMayStillFail() throws Exception {
        assertSame(
                boom,
                shutDownDuringARun(() -> {
                            throw boom;
                        })
                        .exceptionNow());
        assertHandlerWasTold();
    }

    private Future<?> shutDownDuringARun(Runnable restOfRun) throws InterruptedException {
        var entered = new CountDownLatch(1);
        var release = new Semaphore(0);
        closeLater(release::release);
        Future<?> future = executor.scheduleAtFixedRate(
                () -> {
                    entered.countDown();
                    release.acquireUninterruptibly();
                    restOfRun.run();
                },
                0,
                1,
                NANOSECONDS);
        entered.await();
        executor.shutdown();
        assertFalse(future.isDone());
        release.release();
        assertTrue(executor.awaitTermination(30, SECONDS));
        return future;
    }
}
