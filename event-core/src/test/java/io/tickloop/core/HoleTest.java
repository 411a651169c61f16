package io.tickloop.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.RunResult;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** A producer has claimed a slot in a lane, and is descheduled before it stores into it. */
class HoleTest extends EngineTest {
    private final LoopBase base = open(EventBase.builder());
    private final Level level = base.engine.levels.standard;

    /** The producer then goes on as one whose read of the alarm has overtaken its store: it wakes nobody. */
    private void makeHole(Lane lane, Object entry) {
        var claimed = new CompletableFuture<Void>();
        inBackground(() -> lane.fill(
                () -> {
                    claimed.complete(null);
                    goOn.join();
                    return entry;
                },
                1));
        claimed.join();
    }

    private void makeHoleAmongTasks() {
        makeHole(level.taskLane, (Runnable) () -> trace.add("from the hole"));
        base.execute(() -> trace.add("behind it"));
    }

    @Test
    void theLoopSleepsAndServesTimersMeanwhile() throws Exception {
        makeHoleAmongTasks();
        long start = System.nanoTime();
        var run = callInBackground(base::run);
        base.delay(Duration.ofMillis(20)).get();
        long turns = base.statistics().turns();
        assertTrue(turns < 20 + 2 * (System.nanoTime() - start) / 1_000_000, () -> "it spins: " + turns);
        assertEquals(List.of(), trace);
        goOn.complete(null);
        assertEquals(RunResult.NOTHING_PENDING, run.get());
        assertEquals(List.of("from the hole", "behind it"), trace);
    }

    @Test
    void aCallbacksOwnTaskPassesItButNotOneOfAnExecutor() throws Exception {
        ScheduledExecutorService executor = base.asScheduledExecutor();
        CompletableFuture.runAsync(() -> {}, base.start()).get();
        makeHoleAmongTasks();
        var ordered = new CompletableFuture<Future<?>>();
        base.schedule(
                Duration.ZERO, () -> base.execute(() -> ordered.complete(executor.submit(() -> trace.add("own")))));
        Future<?> own = ordered.get();
        base.delay(Duration.ofMillis(2)).get();
        assertEquals(List.of(), trace);
        goOn.complete(null);
        own.get();
        assertEquals(List.of("from the hole", "behind it", "own"), trace);
    }

    @Test
    void aTimerBehindItFiresOnceItIsFilled() throws Exception {
        makeHole(level.timerLanes.mine(), base.newTimer((event, ready) -> {}));
        Future<?> behind = base.delay(Duration.ZERO);
        CompletableFuture.runAsync(() -> {}, base.start()).get();
        assertFalse(behind.isDone());
        goOn.complete(null);
        behind.get();
    }

    @Test
    void aReadyChannelWhoseCancelIsBehindItIsLetGo() throws Exception {
        Pipe pipe = Pipe.open();
        try (var source = pipe.source();
                var sink = pipe.sink()) {
            IoEvent reader =
                    base.newIo(source.configureBlocking(false), Interest.READ, (event, ready) -> trace.add("read"));
            reader.add();
            base.start();
            awaitTrue(source::isRegistered);
            makeHole(base.engine.levels.watcherLanes.mine(), base.newTimer((event, ready) -> {}));
            reader.cancel();
            sink.write(ByteBuffer.allocate(1));
            awaitTrue(() -> !source.isRegistered());
            assertEquals(List.of(), trace);
        }
    }

    @Test
    void theCloseSleepsUntilItCanRunTheTasksBehindIt() throws Exception {
        makeHoleAmongTasks();
        Thread closer = inBackground(base::close);
        awaitTrue(() -> closer.getState() == Thread.State.TIMED_WAITING);
        goOn.complete(null);
        closer.join();
        assertEquals(List.of("from the hole", "behind it"), trace);
    }

    @Test
    void aShutdownWaitsForTheTasksBehindItWhileTheLoopGoesOn() throws Exception {
        ScheduledExecutorService executor = base.start().asScheduledExecutor();
        makeHole(level.timerLanes.mine(), base.newTimer((event, ready) -> {}));
        Future<?> behind = executor.schedule(() -> {}, 1, TimeUnit.HOURS);
        var shutdown = callInBackground(executor::shutdownNow);
        awaitTrue(executor::isShutdown);
        CompletableFuture.runAsync(() -> {}, base).get();
        assertFalse(shutdown.isDone());
        goOn.complete(null);
        assertEquals(List.of(behind), shutdown.get());
    }

    /** A virtual thread that blocked in its slot could be kept off its carrier by the producers that wait for it. */
    @Test
    void anActivationDoesNotBlockInItsSlot() throws Exception {
        var event = (CoreEvent) base.newTimer((self, ready) -> trace.add("activated"));
        Thread activator;
        synchronized (event.ownOptions()) {
            activator = inBackground(event::activate);
            awaitTrue(() -> activator.getState() == Thread.State.BLOCKED);
            assertEquals(0, level.taskLane.offered());
        }
        activator.join();
        base.run();
        assertEquals(List.of("activated"), trace);
    }

    @Test
    void anEmbeddingLoopIsToldToSleepALittle() {
        makeHoleAmongTasks();
        assertEquals(RunResult.MORE_PENDING, base.runNonBlocking());
        assertEquals(Optional.of(Duration.ofMillis(1)), base.timeUntilNextDeadline());
    }
}
