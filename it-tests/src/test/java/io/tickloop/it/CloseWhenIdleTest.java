package io.tickloop.it;

import static io.tickloop.it.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.EventBaseGroup;
import io.tickloop.Interest;
import io.tickloop.RunResult;
import io.tickloop.Watcher;
import io.tickloop.it.support.ChildJvm;
import io.tickloop.it.support.OnEveryBackend;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Phaser;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CloseWhenIdleTest extends OnEveryBackend {
    private static final Duration HOUR = Duration.ofHours(1);

    @Test
    void pendingWorkAndWhatItAddsRunsAndDaemonsDoNotCount() throws Exception {
        EventBase base = open(virtualTime());
        base.schedule(ms(10), () -> base.schedule(ms(10), () -> note("second")));
        base.newTimer(noting("daemon")).daemon().add(HOUR);
        base.onClose(() -> note("hook"));

        CompletableFuture<Boolean> closed = base.closeWhenIdle(ms(100));
        var noted = closed.thenAccept(complete -> note("closed " + complete));

        assertEquals(RunResult.CLOSED, base.runUntilStopped());
        noted.get();
        assertTrace("20 second", "20 hook", "20 closed true");
    }

    @Test
    void theShortestGraceEndsItAndSaysThatWorkWasDropped() throws Exception {
        EventBase base = open(virtualTime());
        base.newTimer(noting("tick")).persistent().add(ms(40));
        CompletableFuture<Boolean> patient = base.closeWhenIdle(HOUR);
        CompletableFuture<Boolean> hasty = base.closeWhenIdle(ms(100));

        assertEquals(RunResult.CLOSED, base.run());

        assertEquals(ms(100), clock.elapsed());
        assertEquals(2, trace.size());
        assertEquals(
                List.of(false, false, false),
                List.of(patient.get(), hasty.get(), base.closeWhenIdle(HOUR).get()));
    }

    @Test
    void aFloodOfAnyPriorityDoesNotPutTheGraceOff() throws Exception {
        EventBase base = open(virtualTime().priorities(3));
        base.newTimer((self, ready) -> {
                    clock.advance(ms(1));
                    self.activate();
                })
                .priority(0)
                .activate();
        CompletableFuture<Boolean> closed = base.closeWhenIdle(ms(100));

        base.run();

        assertFalse(closed.get());
    }

    @Test
    void otherThreadsAreRefusedWhatTheLimitCouldRefuseAndNothingElse() throws Exception {
        EventBase base = open(realTime()).start();
        ScheduledExecutorService executor = base.asScheduledExecutor();
        Event far = base.schedule(HOUR, () -> {});
        Event timer = base.newTimer(noting("timer"));
        onLoop(base, () -> true);

        CompletableFuture<Boolean> closed = base.closeWhenIdle(HOUR);

        for (Executable call : List.<Executable>of(
                () -> base.execute(() -> {}),
                () -> base.schedule(ms(1), () -> {}),
                () -> timer.add(ms(1)),
                timer::activate,
                () -> base.delay(ms(1)),
                () -> base.keepRunningUntil(new CompletableFuture<>()),
                () -> executor.schedule(() -> {}, 1, TimeUnit.MILLISECONDS))) {
            assertRefused(RejectedExecutionException.class, call, "closing once it is idle");
        }
        var ran = new CountDownLatch(1);
        base.executeUnlimited(() -> base.schedule(ms(1), ran::countDown));
        ran.await();
        assertFalse(closed.isDone());
        assertTrue(far.cancel());
        assertTrue(closed.get());
    }

    @ParameterizedTest
    @ValueSource(strings = {"nothing", "task", "cancelled", "timer", "activation", "channel"})
    void aCloseMeanwhileSaysWhetherItDroppedAnything(String left) throws Exception {
        EventBase base = open(virtualTime());
        switch (left) {
            case "task" -> base.execute(() -> {});
            case "cancelled" -> base.schedule(HOUR, () -> {}).cancel();
            case "timer" -> base.schedule(HOUR, () -> {});
            case "activation" -> base.newTimer(noting("never")).activate();
            case "channel" ->
                base.newIo(pipe().source(), Interest.READ, (event, ready) -> {}).add();
            default -> {}
        }
        CompletableFuture<Boolean> closed = base.closeWhenIdle(HOUR);

        base.close();

        assertEquals(List.of("nothing", "task", "cancelled").contains(left), closed.get());
    }

    @Test
    void aLoopThatIsDrivenStepByStepClosesWithItsLastStep() {
        EventBase base = open(virtualTime());
        base.execute(() -> {});
        CompletableFuture<Boolean> closed = base.closeWhenIdle(HOUR);

        assertEquals(RunResult.CLOSED, base.runNonBlocking());
        assertTrue(closed.getNow(false));
    }

    @Test
    void aGroupHasClosedWhenEachOfItsBasesHas() throws Exception {
        EventBaseGroup group = closeLater(realTime().buildGroup(3));
        var outside = new CompletableFuture<String>();
        CompletableFuture<String> result = group.next().keepRunningUntil(outside);

        CompletableFuture<Boolean> closed = group.closeWhenIdle(HOUR);
        awaitTrue(() -> group.bases().stream().filter(EventBase::isClosed).count() == 2);
        assertFalse(closed.isDone());
        outside.complete("done");

        assertTrue(closed.get());
        assertEquals("done", result.getNow("none"));
    }

    @Test
    void aWaitForAGroupThrowsOnItsOwnThreads() throws Exception {
        EventBaseGroup group = closeLater(realTime().buildGroup(2));

        onLoop(group.bases().getLast(), () -> {
            return assertRefused(IllegalStateException.class, group.closeWhenIdle(HOUR)::join, "own thread");
        });
    }

    @Test
    void whatFollowsItMayCloseTheBasesAgain() throws Exception {
        EventBase first = realTime().build();
        EventBase second = realTime().build();
        var bothClosed = new Phaser(2);
        Runnable closeBoth = () -> {
            bothClosed.arriveAndAwaitAdvance();
            first.close();
            second.close();
        };
        var followed = CompletableFuture.allOf(
                first.closeWhenIdle(HOUR).thenRun(closeBoth),
                second.closeWhenIdle(HOUR).thenRun(closeBoth));

        first.start();
        second.start();

        followed.get();
    }

    static final class ExitsAfterwards {
        private ExitsAfterwards() {}

        public static void main(String[] arguments) {
            EventBase base = EventBase.builder().backend(arguments[0]).build();
            Runtime.getRuntime().addShutdownHook(new Thread(base::close));
            System.out.println(base.closeWhenIdle(HOUR).thenRun(() -> System.exit(7)));
            base.start();
        }
    }

    @Test
    void orEndTheJvmWhoseShutdownHookDoes() throws Exception {
        List<String> command = ChildJvm.command(List.of("-XX:TieredStopAtLevel=1"), ExitsAfterwards.class, backend());

        closeLater(new ChildJvm(command)).finish(7);
    }

    @Test
    void whoeverDrivesAnIdleLoopIsToldNotToSleep() {
        EventBase base = open(virtualTime());
        Event timer = base.schedule(ms(10), () -> {});
        CompletableFuture<Boolean> closed = base.closeWhenIdle(HOUR);
        assertEquals(Optional.of(ms(10)), base.timeUntilNextDeadline());

        timer.cancel();

        assertEquals(Optional.of(Duration.ZERO), base.timeUntilNextDeadline());
        assertEquals(RunResult.CLOSED, base.runNonBlocking());
        assertTrue(closed.getNow(false));
    }

    @Test
    void aNegativeGraceIsRefused() {
        assertRefused(IllegalArgumentException.class, () -> open(virtualTime()).closeWhenIdle(ms(-1)), "grace");
    }

    /** Each thread waits for its own deadline again and again, and none may wait for ever. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatRacesWithItIsRefusedOrRuns(boolean hosted) throws Exception {
        ExecutorService host = closeLater(Executors.newSingleThreadExecutor());
        for (int round = 0; round < 100; round++) {
            EventBase base = realTime().build();
            ScheduledExecutorService executor = (hosted ? base.startOn(host) : base.start()).asScheduledExecutor();
            List<Consumer<Runnable>> ways = List.of(
                    task -> base.schedule(Duration.ZERO, task),
                    task -> base.newTimer((event, ready) -> task.run()).add(Duration.ZERO),
                    task -> base.newTimer((event, ready) -> task.run()).activate(),
                    task -> assertNotNull(executor.schedule(task, 1, TimeUnit.NANOSECONDS)));
            var busy = new CountDownLatch(ways.size());
            List<FutureTask<Boolean>> threads = ways.stream()
                    .map(way -> inBackground(() -> waitAgainAndAgain(way, busy)))
                    .toList();
            busy.await();

            assertTrue(base.closeWhenIdle(HOUR).get(), "round " + round);

            for (FutureTask<Boolean> thread : threads) {
                assertTrue(thread.get());
            }
        }
    }

    private static boolean waitAgainAndAgain(Consumer<Runnable> way, CountDownLatch busy) throws InterruptedException {
        while (true) {
            var fired = new CountDownLatch(1);
            try {
                way.accept(fired::countDown);
            } catch (RejectedExecutionException | IllegalStateException refused) {
                return true;
            }
            fired.await();
            busy.countDown();
        }
    }

    /** The schedule is asked after the limit has let the call in, and before its offer. */
    @Test
    void anAddThatTheIdleLoopHasNotSeenIsRefused() throws Exception {
        var letIn = new CountDownLatch(1);
        var closed = new CompletableFuture<Boolean>();
        EventBase base = open(realTime()).start();
        onLoop(base, () -> true);
        Watcher late = base.newWallTimer(
                after -> {
                    letIn.countDown();
                    closed.join();
                    return after.plusSeconds(1);
                },
                noting("never"));
        var adding = inBackground(late::add);
        letIn.await();

        closed.complete(base.closeWhenIdle(HOUR).get());

        assertTrue(closed.get());
        assertInstanceOf(
                RejectedExecutionException.class,
                assertThrows(ExecutionException.class, adding::get).getCause());
    }
}
