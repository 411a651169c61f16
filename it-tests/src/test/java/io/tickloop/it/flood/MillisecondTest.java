package io.tickloop.it.flood;

import static io.tickloop.Interest.READ;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.RunResult;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What changes when a kind of work has had the thread for a millisecond, and what does not. */
class MillisecondTest extends OnEveryBackend {
    private int slowRuns;

    private void slow() {
        Work.spinMicros(1000);
        slowRuns++;
    }

    private void submitSlow(EventBase base, int count) {
        IntStream.range(0, count).forEach(i -> base.execute(this::slow));
    }

    @Test
    void aTimeoutPassesAChainOfStagesOnTheExecutor() throws Exception {
        ScheduledExecutorService executor = closeLater(realTime().buildScheduledExecutor());
        var start = new CompletableFuture<Void>();
        var timedOutAfter = new CompletableFuture<Integer>();
        CompletableFuture<Void> chain = start.thenRunAsync(
                () -> executor.schedule(() -> timedOutAfter.complete(slowRuns), 10, MILLISECONDS)
                        .isDone(),
                executor);
        Runnable stage = () -> {
            if (!timedOutAfter.isDone()) {
                slow();
            }
        };
        for (int i = 0; i < 500; i++) {
            chain = chain.thenRunAsync(stage, executor);
        }
        start.complete(null);
        chain.get();
        assertTrue(timedOutAfter.get() <= 11, timedOutAfter.get() + " stages passed");
    }

    @Test
    void aHeartbeatGoesOnWhateverIsOverdueAtALowerPriority() {
        EventBase base = open(realTime().priorities(3));
        int[] sinceBeat = {0};
        int[] longest = {0};
        base.newTimer((event, ready) -> sinceBeat[0] = 0)
                .priority(0)
                .persistent()
                .daemon()
                .add(ms(1));
        Callback<Event> overdue = (event, ready) -> {
            Work.spinMicros(1);
            longest[0] = Math.max(longest[0], ++sinceBeat[0]);
        };
        IntStream.range(0, 50_000)
                .forEach(i -> base.newTimer(overdue).priority(2).addAt(base.now() - 1_000_000_000));
        base.run();
        assertTrue(longest[0] <= 2100, () -> longest[0] + " timers passed one beat");
    }

    @Test
    void anUrgentEventThatIsNeverAddedChangesNothing() throws IOException {
        EventBase base = open(virtualTime().priorities(3).batchBudget(ms(1)));
        base.newTimer(noting("never added")).priority(0);
        Pipe pipe = pipe();
        int[] fired = {0};
        base.newIo(pipe.source(), READ, (event, ready) -> base.breakLoop()).add();
        Callback<Event> due = (event, ready) -> {
            clock.advance(Duration.ofNanos(100_000));
            if (++fired[0] == 5000) {
                send(pipe.sink());
            }
        };
        IntStream.range(0, 50_000).forEach(i -> base.newTimer(due).add(Duration.ZERO));
        base.run();
        assertTrue(fired[0] <= 5000 + 1024 + 10, () -> "served after " + fired[0]);
    }

    @Test
    void callbacksThatSuddenlyTurnSlowAreSoonNoticed() {
        EventBase base = open(realTime());
        base.execute(() -> {
            IntStream.range(0, 500).forEach(i -> base.execute(() -> {}));
            base.execute(() -> base.schedule(Duration.ZERO, () -> trace.add("" + slowRuns)));
            IntStream.range(0, 40).forEach(i -> base.execute(this::slow));
        });
        base.run();
        assertTrue(Integer.parseInt(trace.getFirst()) <= 32, trace::toString);
    }

    @Test
    void aTimeoutDoesNotWaitForItsOwnActivationBehindAFlood() {
        EventBase base = open(realTime());
        Event event = base.newTimer((self, ready) -> trace.add(slowRuns + " " + ready));
        base.execute(() -> {
            submitSlow(base, 10);
            event.activate();
            event.add(Duration.ZERO);
        });
        base.run();
        assertTrue(trace.size() == 1 && trace.getFirst().matches("[0-2] \\[timeout, manual]"), trace::toString);
    }

    @Test
    void aTaskThatArrivedDuringAStallRunsBeforeATimeoutThatCameDueInIt() {
        EventBase base = open(realTime());
        base.execute(() -> {
            base.schedule(ms(1), () -> trace.add("timeout"));
            assertDoesNotThrow(() -> onAnotherThread(() -> base.execute(() -> trace.add("reply"))));
            Work.spinMicros(3000);
        });
        base.run();
        assertTrace("reply", "timeout");
    }

    @Test
    void virtualTimeKeepsItsOrderHoweverSlowOrManyTheCallbacks() {
        EventBase base = open(virtualTime());
        base.execute(() -> {
            base.schedule(Duration.ZERO, () -> trace.add("" + slowRuns));
            submitSlow(base, 3);
            IntStream.range(0, 5000).forEach(i -> base.execute(() -> slowRuns++));
        });
        base.run();
        assertTrace("5003");
    }

    @Test
    void theLookIsATurnWithHooksAndANewTime() {
        EventBase base = open(realTime());
        base.newCheck((event, ready) -> trace.add("check")).daemon().add();
        List<Long> times = new ArrayList<>();
        IntStream.range(0, 3)
                .forEach(i -> base.execute(() -> {
                    times.add(base.now());
                    trace.add("task");
                    slow();
                }));
        base.runOnce();
        assertTrace("check", "task", "check", "task", "check", "task");
        assertTrue(times.get(2) - times.get(0) >= 2_000_000);
    }

    @ParameterizedTest
    @EnumSource(names = {"EXITED", "INTERRUPTED"})
    void aStopWaitsForTheWholeBatchThoughUrgentWorkPasses(RunResult stop) {
        EventBase base = open(realTime().priorities(2));
        base.schedule(Duration.ZERO, () -> {
            base.newTimer((event, ready) -> trace.add("" + slowRuns))
                    .priority(0)
                    .add(Duration.ZERO);
            if (stop == RunResult.EXITED) {
                base.exit();
            } else {
                Thread.currentThread().interrupt();
            }
        });
        IntStream.range(0, 5).forEach(i -> base.schedule(Duration.ZERO, this::slow));
        assertEquals(stop, base.runUntilStopped());
        assertEquals(stop == RunResult.INTERRUPTED, Thread.interrupted());
        assertEquals(5, slowRuns);
        assertTrue(Integer.parseInt(trace.getFirst()) <= 2, trace::toString);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void slowPeriodicTimersThatSubmitTasksDoNotPutOffTheEndOfARun(boolean exit) {
        EventBase base = open(realTime());
        for (int i = 0; i < 2; i++) {
            base.newTimer((event, ready) -> {
                        slow();
                        submitSlow(base, 2);
                    })
                    .persistent()
                    .add(Duration.ZERO, Duration.ofNanos(1000));
        }
        if (exit) {
            base.exit();
        }
        assertEquals(exit ? RunResult.EXITED : RunResult.MORE_PENDING, exit ? base.run() : base.runOnce());
        assertTrue(slowRuns >= 6 && slowRuns <= 24, () -> slowRuns + " callbacks ran");
    }

    @Test
    void theLimitAndTheBudgetCoverTheWholeBatch() {
        EventBase limited = open(realTime().batchLimit(4));
        submitSlow(limited, 6);
        assertEquals(RunResult.MORE_PENDING, limited.runOnce());
        assertEquals(4, slowRuns);

        EventBase budgeted = open(realTime().batchBudget(ms(3)));
        submitSlow(budgeted, 6);
        assertEquals(RunResult.MORE_PENDING, budgeted.runNonBlocking());
        assertTrue(slowRuns <= 4 + 3, () -> slowRuns + " callbacks ran");
    }

    @Test
    void timersFromAStallFireInOrderThoughTakingThemInNeedsSeveralTurns() {
        EventBase base = open(realTime());
        List<Integer> order = new ArrayList<>();
        long start = base.now();
        base.newTimer((event, ready) -> onAnotherThread(
                        () -> IntStream.range(0, 8000).forEach(i -> base.newTimer((timer, due) -> order.add(8000 - i))
                                .addAt(start - i))))
                .activate();
        base.run();
        assertEquals(IntStream.rangeClosed(1, 8000).boxed().toList(), order);
    }
}
