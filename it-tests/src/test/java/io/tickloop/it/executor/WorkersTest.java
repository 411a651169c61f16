package io.tickloop.it.executor;

import static io.tickloop.it.support.Refusals.assertRefused;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.RunResult;
import io.tickloop.it.support.ChildJvm;
import io.tickloop.it.support.CountingBackend;
import io.tickloop.it.support.OnEveryBackend;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What is particular to an executor whose tasks run on workers. */
@SuppressWarnings("FutureReturnValueIgnored")
class WorkersTest extends OnEveryBackend {
    private final RejectedExecutionException full = new RejectedExecutionException("the pool is full");
    private final Executor refusing = task -> {
        throw full;
    };

    /** Stands in for a pool, whose work the test runs when it likes. */
    private final Deque<Runnable> pool = new ArrayDeque<>();

    private EventBase base;

    @BeforeEach
    void openBase() {
        base = open(virtualTime());
    }

    @Test
    void theCallerGetsTheRefusalOfATaskWithoutADelay() {
        ScheduledExecutorService executor = base.asScheduledExecutor(refusing);
        assertSame(full, assertThrows(RejectedExecutionException.class, () -> executor.execute(() -> {})));
        assertSame(full, assertThrows(RejectedExecutionException.class, () -> executor.submit(() -> 1)));
        assertEquals(List.of(), executor.shutdownNow());
        assertTrue(executor.isTerminated());
    }

    @Test
    void theRefusalOfADelayedTaskFailsItsFutureAndIsReported() {
        ScheduledExecutorService executor = base.asScheduledExecutor(refusing);
        Future<?> future = executor.schedule(() -> note("ran"), 1, MILLISECONDS);
        executor.shutdown();
        base.run();
        assertSame(full, future.exceptionNow());
        assertEquals(List.of(full), takeErrors());
        assertTrue(executor.isTerminated());
        assertTrace();
    }

    @Test
    void aRefusedPeriodicRunIsReportedAndTheNextStillComes() {
        ScheduledExecutorService executor = base.asScheduledExecutor(task -> {
            note("offered");
            (trace.size() < 3 ? refusing : (Executor) pool::add).execute(task);
        });
        ScheduledFuture<?> future = executor.scheduleAtFixedRate(() -> note("ran"), 10, 10, MILLISECONDS);
        base.exitAfter(ms(35));
        base.run();
        pool.remove().run();
        assertTrace("10 offered", "20 offered", "30 offered", "35 ran");
        assertEquals(List.of(full), takeErrors());
        assertEquals(5, future.getDelay(MILLISECONDS));

        base.close();
        List<Throwable> summaries = takeErrors();
        assertEquals(1, summaries.size());
        assertEquals(
                "The workers have refused 1 more run within a minute",
                summaries.get(0).getMessage());
        assertSame(full, summaries.get(0).getCause());
    }

    @Test
    void aTaskThatIsHandedBackOnTheLoopCountsAsRefused() {
        ScheduledExecutorService callerRuns = base.asScheduledExecutor(Runnable::run);
        Future<?> delayed = callerRuns.schedule(() -> note("ran"), 1, MILLISECONDS);
        Future<?> later = base.asScheduledExecutor(base).submit(() -> note("ran"));
        base.execute(() -> assertRefused(
                RejectedExecutionException.class, () -> callerRuns.execute(() -> note("ran")), "loop's thread"));
        base.run();
        assertInstanceOf(RejectedExecutionException.class, delayed.exceptionNow());
        assertEquals(List.of(later.exceptionNow(), delayed.exceptionNow()), takeErrors());
        assertTrace();
    }

    @Test
    void aFixedDelayCountsFromTheEndOfARunWhichKeepsTheBaseRunning() {
        base.asScheduledExecutor(pool::add).scheduleWithFixedDelay(() -> clock.advance(ms(25)), 10, 10, MILLISECONDS);
        base.runOnce();
        assertEquals(RunResult.MORE_PENDING, base.runNonBlocking());
        pool.remove().run();
        base.runOnce();
        assertEquals(List.of(ms(45), 1), List.of(clock.elapsed(), pool.size()));
    }

    @Test
    void whatATaskOfExecuteThrowsIsReportedOnTheLoopAndDoesNotInterruptIt() {
        EventBase noting = open(virtualTime().errorHandler((event, error) -> note(error.getMessage())));
        noting.asScheduledExecutor(pool::add)
                .execute(() -> WorkersTest.<RuntimeException>rethrow(new InterruptedException("boom")));
        pool.remove().run();
        assertTrace();
        noting.schedule(ms(1), () -> {});
        assertEquals(RunResult.NOTHING_PENDING, noting.run());
        assertTrace("0 boom");
    }

    @Test
    void aTaskEndsEvenIfTheLoopCannotBeWokenForItsFailure() throws Exception {
        var backend = new CountingBackend() {
            @Override
            public void wake() {
                super.wake();
                if (wakes.get() == 1) {
                    throw new IllegalStateException("no wake");
                }
            }
        };
        EventBase started = open(realTime().wrapBackend(backend::around)).start();
        ScheduledExecutorService executor = started.asScheduledExecutor(pool::add);
        executor.execute(() -> refusing.execute(() -> {}));
        executor.shutdown();
        backend.sleeps.acquire();
        pool.remove().run();
        assertTrue(executor.isTerminated());
        started.close();
        assertEquals(Set.of(full), Set.copyOf(takeErrors()));
    }

    @Test
    void aFailureAfterTheCloseOfTheBaseIsStillReported() {
        ScheduledExecutorService executor = base.asScheduledExecutor(pool::add);
        executor.execute(() -> refusing.execute(() -> {}));
        base.close();
        pool.remove().run();
        assertTrue(executor.isTerminated());
        assertEquals(List.of(full), List.copyOf(takeErrors()));
    }

    @SuppressWarnings("unchecked")
    private static <E extends Exception> void rethrow(Exception failure) throws E {
        throw (E) failure;
    }

    @Test
    void theCloseOfTheBaseLeavesWhatTheWorkersHaveAndTerminationWaitsForIt() {
        ScheduledExecutorService executor = base.asScheduledExecutor(pool::add);
        Future<String> submitted = executor.submit(() -> "submitted");
        Future<String> due = executor.schedule(() -> "due", 1, MILLISECONDS);
        Future<?> periodic = executor.scheduleAtFixedRate(() -> note("ran"), 1, 1, MILLISECONDS);
        Future<?> far = executor.schedule(() -> {}, 1, HOURS);
        base.runOnce();
        base.close();
        assertTrue(far.isCancelled() && periodic.isCancelled() && !executor.isTerminated());
        assertThrows(RejectedExecutionException.class, () -> executor.execute(() -> {}));
        pool.forEach(Runnable::run);
        assertEquals(List.of("submitted", "due"), List.of(submitted.resultNow(), due.resultNow()));
        assertTrue(executor.isTerminated());
        assertTrace();
    }

    @Test
    void shutdownNowInterruptsOnlyItsOwnTasksAndLeavesTheWorkersRunning() throws Exception {
        ExecutorService workers = closeLater(Executors.newVirtualThreadPerTaskExecutor());
        ScheduledExecutorService executor = realTime().buildScheduledExecutor(workers);
        var entered = new CountDownLatch(1001);
        var release = new CountDownLatch(1);
        Callable<Boolean> waiting = () -> {
            entered.countDown();
            return release.await(1, HOURS);
        };
        Future<Boolean> foreign = workers.submit(waiting);
        List<ScheduledFuture<Boolean>> own = Stream.generate(() -> executor.schedule(waiting, 1, MILLISECONDS))
                .limit(1000)
                .toList();
        entered.await();
        assertEquals(List.of(), executor.shutdownNow());
        assertTrue(executor.awaitTermination(30, SECONDS));
        release.countDown();
        assertTrue(own.stream().allMatch(future -> future.exceptionNow() instanceof InterruptedException));
        assertTrue(
                foreign.get() && !workers.isShutdown() && EventBase.of(executor).isClosed());
    }

    @Test
    void aShutdownHookCanCloseItWhileATaskIsEndingTheJvm() throws Exception {
        ChildJvm child = closeLater(new ChildJvm(ChildJvm.command(List.of(), Exits.class, backend())));
        assertEquals(List.of("closed"), child.finish(7));
    }

    static final class Exits {
        private Exits() {}

        public static void main(String[] arguments) {
            ScheduledExecutorService executor =
                    EventBase.builder().backend(arguments[0]).buildScheduledExecutor(Executors.newCachedThreadPool());
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                executor.close();
                System.out.println("closed");
            }));
            executor.execute(() -> System.exit(7));
        }
    }
}
