package io.tickloop.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.Test;

/** An executor's shutdown beside the loop, other producers and the close. */
@SuppressWarnings("FutureReturnValueIgnored")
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

    @Test
    void aTaskThatItFindsAfterTheClosesLastTasksIsRefused() throws Exception {
        var closing = new CompletableFuture<Void>();
        Future<?> holdsTheClose = base.delay(Duration.ofHours(1)).whenComplete((result, failure) -> {
            closing.complete(null);
            goOn.join();
        });
        var submission = new FutureTask<>(() -> executor.execute(() -> trace.add("ran")), null);
        Thread submitter;
        Thread closer;
        synchronized (engine.limit) { // Holds the submitter up between its check and its offer.
            submitter = inBackground(submission);
            awaitTrue(() -> submitter.getState() == Thread.State.BLOCKED);
            closer = inBackground(base::close);
            closing.join();
            engine.lock.lock(); // And then between its offer and its second look.
        }
        try {
            awaitTrue(() -> submitter.getState() == Thread.State.TIMED_WAITING);
            executor.shutdown();
        } finally {
            engine.lock.unlock();
        }
        goOn.complete(null);
        closer.join();
        assertInstanceOf(
                RejectedExecutionException.class,
                assertThrows(ExecutionException.class, submission::get).getCause());
        assertTrue(holdsTheClose.isDone() && executor.isTerminated());
        assertEquals(List.of(), trace);
    }

    /** An interrupt closes the channel that its thread is blocked in, which runs the user's code and may take long. */
    @Test
    void theLoopGoesOnWhileItInterruptsAWorker() throws Exception {
        var reading = new CompletableFuture<Void>();
        var interrupting = new CompletableFuture<Void>();
        var channel = Channels.newChannel(new InputStream() {
            @Override
            public int read() {
                return -1;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) {
                reading.complete(null);
                goOn.join();
                return -1;
            }

            @Override
            public void close() {
                interrupting.complete(null);
                goOn.join();
            }
        });
        ScheduledExecutorService pooled = base.start().asScheduledExecutor(EngineTest::inBackground);
        Future<?> read = pooled.submit(() -> channel.read(ByteBuffer.allocate(1)));
        reading.join();
        inBackground(pooled::shutdownNow);
        interrupting.join();
        CompletableFuture.runAsync(() -> {}, base).get();
        goOn.complete(null);
        assertThrows(ExecutionException.class, read::get);
    }
}
