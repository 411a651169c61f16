package io.tickloop.it.executor;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.it.support.Backends;
import io.tickloop.it.support.LoopTest;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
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

    final RuntimeException boom = new RuntimeException("boom");

    @Parameter
    String kind;

    ScheduledExecutorService executor;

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
    final Future<?> occupy() throws InterruptedException {
        var entered = new CountDownLatch(1);
        Future<?> future = executor.submit(() -> {
            entered.countDown();
            new CountDownLatch(1).await();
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

    /** Occupies the executor's thread, whatever interrupts come, until the result is released. */
    final Semaphore jam() {
        var entered = new Semaphore(0);
        var release = new Semaphore(0);
        closeLater(release::release);
        executor.execute(() -> {
            entered.release();
            release.acquireUninterruptibly();
        });
        entered.acquireUninterruptibly();
        return release;
    }

    /** Waits for the tasks that were submitted with no delay. */
    final void drain() throws Exception {
        executor.submit(() -> {}).get();
    }

    final void assertHandlerWasTold() {
        assertEquals(kind.equals(JDK) ? List.of() : List.of(boom), takeErrors());
    }
}
