package io.tickloop.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Event;
import io.tickloop.EventBase;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What other threads can do under the loop's lock while a callback is stuck. */
class GuestTest extends EngineTest {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final int LIMIT = 5000;

    private final LoopBase base = open(EventBase.builder().submissionLimit(LIMIT));

    @BeforeEach
    void blockTheLoop() {
        block(base.start());
    }

    @Test
    void timersThatAProducerHasTakenInGoOnCounting() throws Exception {
        var fired = new CountDownLatch(LIMIT);
        for (int i = 0; i < LIMIT; i++) {
            base.schedule(HOUR, () -> {}).cancel();
            base.schedule(Duration.ZERO, fired::countDown);
        }
        assertThrows(RejectedExecutionException.class, () -> base.schedule(HOUR, () -> {}));
        goOn.complete(null);
        fired.await();
        assertTrue(base.schedule(HOUR, () -> {}).isPending());
    }

    @Test
    void whatOneLaneWasAllowedIsTakenBackForAnother() throws Exception {
        callInBackground(() -> base.schedule(HOUR, () -> {})).get();
        for (int i = 1; i < LIMIT; i++) {
            base.execute(() -> {});
        }
        assertThrows(RejectedExecutionException.class, () -> base.execute(() -> {}));
    }

    @Test
    void tasksThatAShutdownHasLookedAtGoOnCounting() {
        for (int i = 0; i < LIMIT; i++) {
            base.execute(() -> {});
        }
        base.asScheduledExecutor().shutdown();
        assertThrows(RejectedExecutionException.class, () -> base.execute(() -> {}));
    }

    @Test
    void theDumpListsWhatIsPendingBesideTheStack() {
        base.schedule(HOUR, () -> {}).named("far");
        String dump = base.dump();
        assertTrue(dump.contains("going: 1\n  \"far\"") && dump.contains("EngineTest.lambda$block"), dump);
    }

    @Test
    void anEventThatChangesAgainAndAgainLeavesOneEntry() {
        Event timer = base.newTimer((event, ready) -> {});
        for (int i = 0; i < 10 * LIMIT; i++) {
            timer.add(HOUR);
            timer.cancel();
        }
        assertEquals(1, base.statistics().backlog());
    }

    @Test
    void aFutureThatItsHolderRunsLeavesTheLoop() throws Exception {
        ScheduledExecutorService executor = base.asScheduledExecutor();
        List<Future<Thread>> futures = List.of(
                executor.submit(Thread::currentThread), executor.schedule(Thread::currentThread, 1, TimeUnit.HOURS));
        for (Future<Thread> future : futures) {
            ((Runnable) future).run();
            assertSame(Thread.currentThread(), future.get());
        }
        executor.shutdown();
        assertTrue(executor.isTerminated());
        assertEquals(0, base.statistics().pendingTimers());
    }
}
