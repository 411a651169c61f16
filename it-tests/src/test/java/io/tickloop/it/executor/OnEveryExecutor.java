package io.tickloop.it.executor;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.it.support.Backends;
import io.tickloop.it.support.LoopTest;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each test on our executors and on the JDK's, which shows that code can switch. */
@ParameterizedClass(name = "on {0}")
@MethodSource("executors")
abstract class OnEveryExecutor extends LoopTest {
    static final String JDK = "ScheduledThreadPoolExecutor";

    static final String JDK_POOL = "ScheduledThreadPoolExecutor of three";

    private static final List<String> WORKERS = List.of("a fixed pool", "a ForkJoinPool", "virtual threads");

    final RuntimeException boom = new RuntimeException("boom");

    @Parameter
    String kind;

    ScheduledExecutorService executor;

    /** How many tasks can run at a time. */
    int threads;

    static Stream<String> executors() {
        return Stream.of(List.of(JDK, "a view"), Backends.all(), List.of(JDK_POOL), WORKERS)
                .flatMap(List::stream);
    }

    @Override
    protected String backend() {
        return WORKERS.contains(kind) ? Backends.all().getFirst() : kind;
    }

    @BeforeEach
    void openExecutor() {
        threads = kind.equals(JDK_POOL) || WORKERS.contains(kind) ? 3 : 1;
        executor = switch (kind) {
            case JDK, JDK_POOL -> {
                var jdk = new ScheduledThreadPoolExecutor(threads);
                jdk.setRemoveOnCancelPolicy(true);
                yield jdk;
            }
            case "a view" ->
                open(EventBase.builder().errorHandler((event, error) -> errors.add(error)))
                        .start()
                        .asScheduledExecutor();
            case "a fixed pool" -> realTime().buildScheduledExecutor(closeLater(Executors.newFixedThreadPool(threads)));
            case "a ForkJoinPool" ->
                open(realTime()).start().asScheduledExecutor(closeLater(new ForkJoinPool(threads)));
            case "virtual threads" -> realTime().buildScheduledExecutor(virtualThreads());
            default -> realTime().buildScheduledExecutor();
        };
        closeLater(() -> {
            executor.shutdownNow();
            assertTrue(executor.awaitTermination(30, SECONDS));
        });
    }

    /** A virtual thread for each task. Only so many run at a time, in their order, so that a test can make one wait. */
    private Executor virtualThreads() {
        var permits = new Semaphore(threads);
        Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();
        return task -> {
            waiting.add(task);
            Thread.startVirtualThread(() -> {
                permits.acquireUninterruptibly();
                waiting.remove().run();
                permits.release();
            });
        };
    }

    final boolean isJdk() {
        return kind.startsWith(JDK);
    }

    /** Occupies the executor's threads until the task that it returns is interrupted. */
    final Future<?> occupy() throws InterruptedException {
        var entered = new CountDownLatch(threads);
        var interrupted = new Semaphore(0);
        for (int other = 1; other < threads; other++) {
            executor.execute(() -> {
                entered.countDown();
                interrupted.acquireUninterruptibly();
            });
        }
        Future<?> future = executor.submit(() -> {
            entered.countDown();
            try {
                new CountDownLatch(1).await();
            } finally {
                interrupted.release(threads);
            }
            return "unreachable";
        });
        entered.await();
        return future;
    }

    final Callable<String> failing() {
        return () -> {
            throw boom;
        };
    }

    /** Occupies the executor's threads, whatever interrupts come, until the result is released. */
    final Semaphore jam() {
        var entered = new Semaphore(0);
        var release = new Semaphore(0);
        closeLater(release::release);
        for (int thread = 0; thread < threads; thread++) {
            executor.execute(() -> {
                entered.release();
                release.acquireUninterruptibly();
                release.release();
            });
        }
        entered.acquireUninterruptibly(threads);
        return release;
    }

    /** Waits for the tasks that were submitted with no delay. */
    final void drain() throws Exception {
        var all = new CyclicBarrier(threads);
        for (Future<Integer> future : executor.invokeAll(Collections.<Callable<Integer>>nCopies(threads, all::await))) {
            future.get();
        }
    }

    final void assertHandlerWasTold() {
        if (WORKERS.contains(kind)) {
            EventBase.of(executor).close(); // A worker's report is a task of the base, which the close runs.
        }
        assertEquals(isJdk() ? List.of() : List.of(boom), takeErrors());
    }
}
