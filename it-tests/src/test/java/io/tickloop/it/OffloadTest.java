package io.tickloop.it;

import static io.tickloop.it.support.Refusals.assertContains;
import static io.tickloop.it.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.tickloop.EventBase;
import io.tickloop.RunResult;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OffloadTest extends OnEveryBackend {
    /** Stands in for a pool, whose work the test runs when it likes. */
    private final Deque<Runnable> pool = new ArrayDeque<>();

    private EventBase base;

    @BeforeEach
    void openBase() {
        base = open(virtualTime().submissionLimit(1));
    }

    @Test
    void itKeepsTheRunGoingAndCompletesOnTheLoopWhateverTheLimit() throws Exception {
        CompletableFuture<String> result =
                base.offload(pool::add, () -> "done").thenApply(text -> text + " on the loop " + base.isLoopThread());
        assertEquals(RunResult.MORE_PENDING, base.runNonBlocking());
        assertContains(base.dump(), "offloaded work");
        onAnotherThread(() -> {
            base.execute(() -> {});
            assertThrows(RejectedExecutionException.class, () -> base.execute(() -> {}));
            pool.remove().run();
        });
        assertFalse(result.isDone());
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertEquals("done on the loop true", result.get());
    }

    @Test
    void whatTheWorkThrowsFailsTheFuture() {
        var failure = new IOException("no such host");
        CompletableFuture<Object> result = base.offload(Runnable::run, () -> {
            throw failure;
        });
        base.run();
        assertSame(failure, result.exceptionNow());
    }

    @Test
    void cancellingItEndsTheRunAndSkipsTheWork() {
        base.offload(pool::add, () -> trace.add("work")).cancel(false);
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        pool.remove().run();
        assertTrace();
    }

    @Test
    void aRefusalByThePoolLeavesNothingBehind() {
        Executor full = work -> {
            throw new RejectedExecutionException("the pool is full");
        };
        assertRefused(RejectedExecutionException.class, () -> base.offload(full, () -> 1), "the pool is full");
        assertEquals(RunResult.NOTHING_PENDING, base.run());
    }

    @Test
    void theCloseFailsIt() {
        CompletableFuture<Integer> result = base.offload(pool::add, () -> 1);
        base.close();
        pool.remove().run();
        assertContains(
                assertInstanceOf(RejectedExecutionException.class, result.exceptionNow())
                        .getMessage(),
                "is closed");
        assertRefused(RejectedExecutionException.class, () -> base.offload(pool::add, () -> 1), "is closed");
    }
}
