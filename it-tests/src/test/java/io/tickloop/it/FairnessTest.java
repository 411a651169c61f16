package io.tickloop.it;

import static io.tickloop.Interest.READ;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.RunResult;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No flood shuts out channels or timers of its own priority. */
class FairnessTest extends OnEveryBackend {
    private static final int BATCH = 1024;

    private EventBase base;
    private int flooded;
    private int servedAfter = -1;

    @BeforeEach
    void openBase() {
        base = open(virtualTime());
    }

    private void served() {
        servedAfter = flooded;
        base.breakLoop();
    }

    /** Returns a callback that counts, and makes a watched pipe ready in the given run. */
    private Runnable floodWithPipeReadyAt(int run) throws IOException {
        Pipe pipe = pipe();
        base.newIo(pipe.source(), READ, (event, ready) -> served()).add();
        return () -> {
            if (++flooded == run) {
                try {
                    send(pipe.sink());
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
    }

    private void assertServedWithin(int callbacks) {
        assertEquals(RunResult.BROKEN, base.run());
        assertTrue(servedAfter <= callbacks, () -> "served after " + servedAfter + " callbacks");
    }

    @Test
    void aTimerThatAddsItselfWithNoDelay() throws IOException {
        Runnable count = floodWithPipeReadyAt(1);
        base.newTimer((event, ready) -> {
                    count.run();
                    event.add(Duration.ZERO);
                })
                .add(Duration.ZERO);
        assertServedWithin(2);
    }

    @Test
    void aTaskThatSubmitsItself() throws IOException {
        Runnable count = floodWithPipeReadyAt(1);
        base.execute(new Runnable() {
            @Override
            public void run() {
                count.run();
                if (!base.isClosed()) {
                    base.execute(this);
                }
            }
        });
        assertServedWithin(2 * BATCH);
    }

    @Test
    void anEventThatActivatesItselfBesideATimer() {
        base.newTimer((event, ready) -> {
                    flooded++;
                    clock.advance(ms(1));
                    event.activate();
                })
                .activate();
        base.schedule(ms(1), this::served);
        assertServedWithin(2 * BATCH);
    }

    @Test
    void aMillionTimersDueAtOnce() throws IOException {
        Runnable count = floodWithPipeReadyAt(100_000);
        for (int i = 0; i < 1_000_000; i++) {
            base.schedule(ms(1), count);
        }
        assertServedWithin(100_000 + 3 * BATCH);
    }

    @Test
    void tasksAndTimersTogether() throws IOException {
        Runnable count = floodWithPipeReadyAt(100_000);
        for (int i = 0; i < 200_000; i++) {
            base.schedule(Duration.ZERO, count);
            base.execute(count);
        }
        assertServedWithin(100_000 + 4 * BATCH);
    }

    @Test
    void tasksThatAnotherThreadSubmitsDuringACallback() throws Exception {
        Runnable count = floodWithPipeReadyAt(50_000);
        base.newTimer((event, ready) ->
                        onAnotherThread(() -> IntStream.range(0, 200_000).forEach(i -> base.execute(count))))
                .activate();
        assertServedWithin(50_000 + 4 * BATCH);
    }

    @Test
    void aCallbacksTaskFollowsAllThatItsThreadSubmittedBeforeTheRun() {
        base.execute(() -> base.execute(this::served));
        for (int i = 0; i < 5000; i++) {
            base.execute(() -> flooded++);
        }
        base.run();
        assertEquals(5000, servedAfter);
    }

    @Test
    void theSingleStepRunsReturnAtTheBatchLimit() {
        EventBase bounded = open(virtualTime().batchLimit(10));
        bounded.newTimer((event, ready) -> {
                    flooded++;
                    event.activate();
                })
                .activate();
        assertEquals(RunResult.MORE_PENDING, bounded.runOnce());
        assertEquals(RunResult.MORE_PENDING, bounded.runNonBlocking());
        assertEquals(20, flooded);
    }

    @Test
    void aTimeBudgetEndsTheBatch() {
        base = open(virtualTime().batchBudget(ms(5)));
        base.newTimer((event, ready) -> {
                    flooded++;
                    clock.advance(ms(1));
                    event.activate();
                })
                .activate();
        base.schedule(ms(1), this::served);
        assertServedWithin(6);
    }

    @Test
    void aCallbacksTaskDoesNotLetAFloodFromBeforeTheRunPass() throws IOException {
        Runnable count = floodWithPipeReadyAt(1);
        base.execute(() -> {
            base.execute(count);
            base.newTimer(noting("activated")).activate();
        });
        IntStream.range(0, 200_000).forEach(i -> base.execute(count));
        assertServedWithin(3 * BATCH);
        assertTrace();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"tasks from before the run", "tasks from a callback", "tasks from another thread", "timers"})
    void anUrgentTimerOrActivationPassesAFloodOf(String flood) {
        base = open(virtualTime().priorities(3));
        Event activated = base.newTimer((event, ready) -> served()).priority(0);
        Event timer = base.newTimer((event, ready) -> onAnotherThread(activated::activate))
                .priority(0);
        Runnable count = () -> {
            if (++flooded == 30_000) {
                CompletableFuture.runAsync(() -> timer.addAt(base.now() - 1)).join();
            }
        };
        Runnable submit = () -> IntStream.range(0, 200_000).forEach(i -> base.execute(count));
        switch (flood) {
            case "tasks from before the run" -> submit.run();
            case "tasks from a callback" -> base.execute(submit);
            case "tasks from another thread" ->
                base.newTimer((event, ready) -> onAnotherThread(submit)).activate();
            default -> IntStream.range(0, 200_000).forEach(i -> base.schedule(Duration.ZERO, count));
        }
        assertServedWithin(30_000 + 2 * BATCH);
    }

    @Test
    void tasksThatSubmitThemselvesDoNotShutOutAnotherThreadsTask() {
        Runnable again = new Runnable() {
            @Override
            public void run() {
                if (++flooded == 20_000) {
                    CompletableFuture.runAsync(() -> base.execute(FairnessTest.this::served))
                            .join();
                }
                if (!base.isClosed()) {
                    base.execute(this);
                }
            }
        };
        IntStream.range(0, 3000).forEach(i -> base.execute(again));
        assertServedWithin(20_000 + 2 * 3000 + BATCH);
    }

    @Test
    void theBoundOfASingleStepRunCoversAllItsBatches() {
        EventBase bounded = open(virtualTime().priorities(2).batchLimit(10));
        IntStream.range(0, 9).forEach(i -> bounded.newTimer((event, ready) -> flooded++)
                .priority(0)
                .activate());
        IntStream.range(0, 20).forEach(i -> bounded.execute(() -> flooded++));
        bounded.runOnce();
        assertEquals(10, flooded);

        EventBase budgeted = open(virtualTime().batchBudget(ms(5)));
        IntStream.range(0, 20).forEach(i -> budgeted.execute(() -> clock.advance(ms(1))));
        assertEquals(RunResult.MORE_PENDING, budgeted.runNonBlocking());
        assertEquals(ms(5), clock.elapsed());
    }
}
