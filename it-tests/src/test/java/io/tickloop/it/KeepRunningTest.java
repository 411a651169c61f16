package io.tickloop.it;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.tickloop.EventBase;
import io.tickloop.RunResult;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

class KeepRunningTest extends OnEveryBackend {
    @Test
    void runWaitsForAChildsExitWhichArrivesOnTheLoop() throws Exception {
        EventBase base = open(realTime());
        Process child = new ProcessBuilder("sh", "-c", "read line; exit 7").start();
        var exit =
                base.keepRunningUntil(child.onExit()).thenApply(ended -> ended.exitValue() + " " + base.isLoopThread());
        base.newTimer((event, ready) -> child.getOutputStream().close()).add(ms(1));

        assertEquals(RunResult.NOTHING_PENDING, base.run());

        assertEquals("7 true", exit.getNow("none"));
    }

    @Test
    void aFailureIsPassedOnWhateverTheLimit() throws Exception {
        EventBase base = open(realTime().submissionLimit(1)).start();
        var stage = new CompletableFuture<String>();
        var failure = new IOException("failed");
        CompletableFuture<String> future = base.keepRunningUntil(stage);
        CompletableFuture.runAsync(() -> {}, base::executeUnlimited).get();
        CountDownLatch release = block(base);
        base.execute(() -> {});
        assertThrows(RejectedExecutionException.class, () -> base.keepRunningUntil(stage));

        stage.completeExceptionally(failure);
        assertFalse(future.isDone());
        release.countDown();

        assertSame(failure, assertThrows(ExecutionException.class, future::get).getCause());
    }

    @Test
    void aCancelEndsTheWaitAndLeavesTheStageAlone() {
        EventBase base = open(virtualTime());
        var stage = new CompletableFuture<String>();
        CompletableFuture<String> future = base.keepRunningUntil(stage);
        base.schedule(ms(5), () -> future.cancel(false));

        assertEquals(RunResult.NOTHING_PENDING, base.run());

        assertFalse(stage.isDone());
    }

    @Test
    void aCloseFailsIt() {
        EventBase base = open(virtualTime());
        CompletableFuture<String> future = base.keepRunningUntil(new CompletableFuture<>());

        base.close();

        assertInstanceOf(RejectedExecutionException.class, future.exceptionNow());
    }
}
