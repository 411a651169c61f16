package io.tickloop.it.executor;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.it.support.Backends;
import io.tickloop.it.support.LoopTest;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** One set of tests for ours and for the JDK's, which shows that code can switch. */
@ParameterizedClass(name = "on {0}")
@MethodSource("executors")
@SuppressWarnings("FutureReturnValueIgnored")
class ExecutorContractTest extends LoopTest {
    private static final String JDK = "ScheduledThreadPoolExecutor";

    private final RuntimeException boom = new RuntimeException("boom");

    @Parameter
    private String kind;

    private ScheduledExecutorService executor;

    static Stream<String> executors() {
        return Stream.concat(Stream.of(JDK, "a view"), Backends.all().stream());
    }

    @Override
    protected String backend() {
        return kind;
    }

    @BeforeEach
    void openExecutor() {
        executor = switch (kind) {
            case JDK -> {
                var jdk = new ScheduledThreadPoolExecutor(1);
                jdk.setRemoveOnCancelPolicy(true);
                yield jdk;
            }
            case "a view" ->
                open(EventBase.builder().errorHandler((event, error) -> errors.add(error)))
                        .start()
                        .asScheduledExecutor();
            default -> realTime().buildScheduledExecutor();
        };
        closeLater(() -> {
            executor.shutdownNow();
            assertTrue(executor.awaitTermination(30, SECONDS));
        });
    }

    /** Occupies the executor's thread until it is interrupted. */
    private Future<?> occupy() throws InterruptedException {
        var entered = new CountDownLatch(1);
        Future<?> future = executor.submit(() -> {
            entered.countDown();
            new CountDownLatch(1).await();
            return "unreachable";
        });
        entered.await();
        return future;
    }

    private Callable<String> failing() {
        return () -> {
            throw boom;
        };
    }

    @Test
    void futuresCarryResultsAndFailures() throws Exception {
        assertEquals("a", executor.submit(() -> "a").get());
        assertEquals("b", executor.submit(() -> {}, "b").get());
        assertNull(executor.schedule(() -> {}, -1, DAYS).get());
        assertSame(
                boom,
                assertThrows(ExecutionException.class, executor.submit(failing())::get)
                        .getCause());
        assertThrows(TimeoutException.class, () -> executor.schedule(() -> {}, 1, HOURS)
                .get(1, MILLISECONDS));
    }

    @Test
    void tasksRunInOrderOfSubmission() throws Exception {
        for (int i = 0; i < 3; i++) {
            executor.execute(() -> trace.add("e"));
            executor.schedule(() -> trace.add("s"), 0, SECONDS);
        }
        executor.submit(() -> {}).get();
        assertTrace("e", "s", "e", "s", "e", "s");
    }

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

    private void assertHandlerWasTold() {
        assertEquals(kind.equals(JDK) ? List.of() : List.of(boom), takeErrors());
    }

    @Test
    void badArgumentsAreRefused() {
        assertThrows(IllegalArgumentException.class, () -> executor.scheduleAtFixedRate(() -> {}, 0, 0, SECONDS));
        assertThrows(IllegalArgumentException.class, () -> executor.scheduleWithFixedDelay(() -> {}, 0, -1, SECONDS));
        assertThrows(IllegalArgumentException.class, () -> executor.invokeAny(List.of()));
        assertThrows(NullPointerException.class, () -> executor.execute(null));
        assertThrows(NullPointerException.class, () -> executor.schedule((Callable<?>) null, 1, SECONDS));
        assertThrows(NullPointerException.class, () -> executor.schedule(() -> {}, 1, null));
    }

    @Test
    void aCancelledTaskIsReleasedAndHoldsNothingUp() throws Exception {
        var future = new WeakReference<>(executor.schedule(() -> {}, 1, HOURS));
        assertTrue(future.get().cancel(false));
        awaitTrue(() -> {
            System.gc();
            return future.refersTo(null);
        });
        executor.close();
        assertTrue(executor.isTerminated());
    }

    @Test
    void cancellingWithAnInterruptHitsOnlyThatTask() throws Exception {
        var entered = new CountDownLatch(1);
        Future<?> future = executor.submit(() -> {
            entered.countDown();
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
        });
        Future<Boolean> next = executor.submit(() -> Thread.currentThread().isInterrupted());
        entered.await();
        assertTrue(future.cancel(true));
        assertFalse(future.cancel(true));
        assertThrows(CancellationException.class, future::get);
        assertFalse(next.get());
    }

    @Test
    void invokeAllWaitsForAllAndCancelsTheRestOnTimeOut() throws Exception {
        List<Future<String>> futures = executor.invokeAll(List.of(() -> "a", failing()));
        assertEquals("a", futures.get(0).resultNow());
        assertSame(boom, futures.get(1).exceptionNow());
        occupy();
        assertTrue(executor.invokeAll(List.of(() -> "late"), 1, MILLISECONDS)
                .getFirst()
                .isCancelled());
    }

    @Test
    void invokeAnyGivesTheFirstSuccess() throws Exception {
        assertEquals("b", executor.invokeAny(List.of(failing(), () -> "b")));
        assertSame(
                boom,
                assertThrows(ExecutionException.class, () -> executor.invokeAny(List.of(failing())))
                        .getCause());
        occupy();
        assertThrows(TimeoutException.class, () -> executor.invokeAny(List.of(() -> "late"), 1, MILLISECONDS));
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
    void shutdownNowInterruptsAndReturnsWhatNeverRan() throws Exception {
        Future<?> running = occupy();
        Future<?> waiting = executor.submit(() -> note("waiting"));
        Future<?> delayed = executor.schedule(() -> note("delayed"), 1, HOURS);
        assertEquals(Set.of(waiting, delayed), Set.copyOf(executor.shutdownNow()));
        assertTrue(executor.awaitTermination(30, SECONDS));
        assertInstanceOf(InterruptedException.class, running.exceptionNow());
        assertTrace();
    }

    @Test
    void aTaskThatRacesWithShutdownIsRefusedOrRun() throws Exception {
        var ran = new AtomicInteger();
        var producer = inBackground(() -> {
            List<Future<?>> accepted = new ArrayList<>();
            try {
                while (accepted.size() < 1_000_000) {
                    accepted.add(executor.schedule(ran::incrementAndGet, accepted.size() % 2, MICROSECONDS));
                }
            } catch (RejectedExecutionException refusal) {
                assertTrue(executor.isShutdown());
            }
            return accepted;
        });
        awaitTrue(() -> ran.get() > 1000);
        executor.close();
        List<Future<?>> accepted = producer.get();
        // The JDK's has a third way: it may accept the one task that overlaps the shutdown, and cancel it.
        int cancelled = kind.equals(JDK) && accepted.getLast().isCancelled() ? 1 : 0;
        assertEquals(accepted.size() - cancelled, ran.get());
    }

    @Test
    void reactorRunsOnIt() {
        Scheduler scheduler = Schedulers.fromExecutorService(executor);
        List<String> result = Flux.interval(ms(1), scheduler)
                .take(3)
                .map(tick -> "tick " + tick)
                .concatWith(Mono.<String>never().timeout(ms(2), Mono.just("timed out"), scheduler))
                .publishOn(scheduler)
                .collectList()
                .block();
        assertEquals(List.of("tick 0", "tick 1", "tick 2", "timed out"), result);
        scheduler.dispose();
        assertTrue(executor.isShutdown());
    }
}
