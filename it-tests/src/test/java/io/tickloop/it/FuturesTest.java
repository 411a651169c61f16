package io.tickloop.it;

import static io.tickloop.it.support.Refusals.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.RunResult;
import io.tickloop.it.support.OnEveryBackend;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code withTimeout} and {@code delay}. */
@SuppressWarnings("FutureReturnValueIgnored")
class FuturesTest extends OnEveryBackend {
    private static final Duration HOUR = Duration.ofHours(1);

    private final CompletableFuture<Object> future = new CompletableFuture<>();
    private EventBase base;

    @BeforeEach
    void openBase() {
        base = open(virtualTime());
    }

    private static void assertFailedByTheClose(List<? extends CompletableFuture<?>> futures) {
        for (CompletableFuture<?> each : futures) {
            assertInstanceOf(RejectedExecutionException.class, each.exceptionNow());
        }
    }

    @Test
    void aFutureThatIsLateFailsOnTheLoopAtItsDeadline() {
        assertSame(future, base.withTimeout(future, ms(250)));
        future.whenComplete((result, failure) -> note("on the loop " + base.isLoopThread()));
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertTrace("250 on the loop true");
        assertContains(
                assertInstanceOf(TimeoutException.class, future.exceptionNow()).getMessage(), "PT0.25S");
    }

    @Test
    void oneThatEndsInTimeCancelsItsTimerHoweverItEnds() {
        base.withTimeout(future, HOUR);
        base.withTimeout(new CompletableFuture<>(), HOUR).completeExceptionally(new Exception());
        base.withTimeout(new CompletableFuture<>(), HOUR).cancel(false);
        base.withTimeout(CompletableFuture.completedFuture("done"), HOUR);
        base.schedule(ms(10), () -> future.complete("in time"));
        base.run();
        assertEquals("in time", future.resultNow());
        assertEquals(ms(10), clock.elapsed());
    }

    @Test
    void oneThatCompletesInTimeIsLetGoBeforeTheLoopHearsOfIt() throws Exception {
        var watched = new WeakReference<>(base.withTimeout(new CompletableFuture<>(), HOUR));
        base.runNonBlocking();
        watched.get().complete("in time");
        awaitTrue(() -> {
            System.gc();
            return watched.refersTo(null);
        });
        assertEquals(RunResult.NOTHING_PENDING, base.runNonBlocking());
    }

    @Test
    void aDelayCompletesOnTheLoopInOrderWithOtherTimers() {
        base.delay(ms(20)).thenRun(() -> note("delay on the loop " + base.isLoopThread()));
        base.schedule(ms(20), () -> note("timer"));
        base.delay(ms(-1)).thenRun(() -> note("at once"));
        base.run();
        assertTrace("0 at once", "20 delay on the loop true", "20 timer");
    }

    @Test
    void cancellingADelayCancelsItsTimer() {
        assertTrue(base.delay(HOUR).cancel(false));
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertEquals(Duration.ZERO, clock.elapsed());
    }

    @Test
    void theCloseFailsThemWhereverTheirTimersWait() {
        List<CompletableFuture<?>> futures = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            futures.add(base.withTimeout(new CompletableFuture<>(), HOUR.plusMillis(i)));
        }
        futures.add(base.delay(Duration.ofDays(1_000_000)));
        base.schedule(ms(5), base::breakLoop);
        futures.add(base.delay(ms(5))); // The break leaves it in the run queue.
        base.run();
        futures.add(base.delay(HOUR)); // This stays in the inbox.
        assertTrue(futures.stream().noneMatch(CompletableFuture::isDone));
        base.close();
        assertFailedByTheClose(futures);
    }

    @Test
    void whatTheirFailureSetsOffDoesNotHideOthersFromTheClose() {
        List<CompletableFuture<Void>> futures =
                Stream.generate(() -> base.delay(HOUR)).limit(600).toList();
        for (int i = 0; i < 300; i++) {
            CompletableFuture<Void> other = futures.get(599 - i);
            futures.get(i).whenComplete((result, failure) -> other.cancel(false));
        }
        base.runNonBlocking();
        base.close();
        assertTrue(futures.stream().allMatch(CompletableFuture::isDone));
    }

    @Test
    void aLastTaskMayStillCompleteOne() {
        base.withTimeout(future, HOUR);
        base.execute(() -> future.complete("just in time"));
        base.close();
        assertEquals("just in time", future.resultNow());
    }

    @Test
    void aRefusalLeavesTheFutureAsItWas() throws Exception {
        EventBase limited = open(virtualTime().submissionLimit(1));
        limited.runNonBlocking();
        onAnotherThread(() -> {
            limited.execute(() -> {});
            assertThrows(RejectedExecutionException.class, () -> limited.withTimeout(future, HOUR));
        });
        limited.close();
        assertThrows(RejectedExecutionException.class, () -> limited.withTimeout(future, HOUR));
        assertThrows(RejectedExecutionException.class, () -> limited.delay(HOUR));
        assertFalse(future.isDone());
        assertEquals(0, future.getNumberOfDependents());
    }

    @Test
    void noneHangsWhenThreadsAddThemDuringTheClose() throws Exception {
        EventBase started = open(realTime()).start();
        var adding = new CountDownLatch(4);
        List<FutureTask<List<CompletableFuture<Void>>>> threads = Stream.generate(() -> inBackground(() -> {
                    List<CompletableFuture<Void>> accepted = new ArrayList<>(List.of(started.delay(HOUR)));
                    adding.countDown();
                    try {
                        while (accepted.size() < 5_000) {
                            accepted.add(started.delay(HOUR));
                        }
                    } catch (RejectedExecutionException closed) {
                        assertTrue(started.isClosed());
                    }
                    return accepted;
                }))
                .limit(4)
                .toList();
        adding.await();
        started.close();
        for (var thread : threads) {
            assertFailedByTheClose(thread.get());
        }
    }
}
