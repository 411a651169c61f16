package io.tickloop.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** An executor's shutdown beside the loop, other producers and the close. */
class ShutdownTest extends EngineTest {
    private final LoopBase base = open(EventBase.builder());
    private final Engine engine = base.engine;
    private final ScheduledExecutorService executor = base.asScheduledExecutor();

    @Test
    void theLoopMayTakeTheLastTaskWhileItWaitsForTheLock() throws Exception {
        base.execute(() -> {});
        var shutdown = new FutureTask<>(executor::shutdownNow);
        engine.lock.lock();
        try {
            Thread thread = inBackground(shutdown);
            awaitTrue(() -> thread.getState() == Thread.State.TIMED_WAITING);
            engine.levels.standard.submitted.removeFirst();
        } finally {
            engine.lock.unlock();
        }
        assertEquals(List.of(), shutdown.get());
    }

    @Test
    void itNeedsNoLoopToGetPastTasksThatComeMeanwhile() {
        for (int round = 0; round < 100; round++) {
            try (EventBase idle = EventBase.create()) {
                Thread producer = inBackground(() -> {
                    for (int i = 0; i < 2000; i++) {
                        idle.execute(() -> {});
                    }
                });
                while (producer.isAlive()) {
                    idle.asScheduledExecutor().shutdown();
                }
            }
        }
    }
}
