package io.tickloop.netty;

import static io.tickloop.netty.TimerContract.NOTHING;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.netty.util.Timeout;
import io.netty.util.Timer;
import io.netty.util.TimerTask;
import io.tickloop.EventBase;
import io.tickloop.testkit.ManualClock;
import io.tickloop.testkit.VirtualTime;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code HashedWheelTimer} does not do, or does not promise. */
class TickloopTimerTest {
    private final List<Throwable> errors = new ArrayList<>();

    private final ManualClock clock = new ManualClock();

    @AutoClose
    private final EventBase base = VirtualTime.builder(clock)
            .errorHandler((event, error) -> errors.add(error))
            .submissionLimit(10)
            .build();

    private final Timer timer = new TickloopTimer(base);

    static <T> FutureTask<T> onAnotherThread(Callable<T> work) {
        var result = new FutureTask<>(work);
        new Thread(result).start();
        return result;
    }

    private static <T> T onSmallStack(Callable<T> work) throws Exception {
        var result = new FutureTask<>(work);
        new Thread(null, result, "small stack", 160 * 1024).start();
        return result.get();
    }

    @Test
    void anIdleDayTakesNoMoreTurnsThanWithoutTheTimer() {
        try (EventBase bare = VirtualTime.builder(new ManualClock()).build()) {
            for (EventBase each : List.of(bare, base)) {
                each.schedule(1, DAYS, each::breakLoop);
                each.runUntilStopped();
            }
            assertEquals(bare.statistics().turns(), base.statistics().turns());
            assertEquals(0, base.statistics().wakeUps());
            assertTrue(base.timeUntilNextDeadline().isEmpty());
        }
    }

    @Test
    void waitingADayForATimeoutTakesAFewTurns() {
        Timeout timeout = timer.newTimeout(NOTHING, 1, DAYS);
        base.run();

        assertTrue(timeout.isExpired());
        assertTrue(base.statistics().turns() < 10, base.statistics().turns() + " turns");
    }

    @Test
    void cancellingAPlainTaskGivesTheLoopNothingToRun() {
        timer.newTimeout(NOTHING, 1, DAYS).cancel();
        base.run();
        assertEquals(0, base.statistics().callbacks());
    }

    @Test
    void whatATaskThrowsGoesToTheErrorHandler() {
        var failure = new IOException();
        timer.newTimeout(
                own -> {
                    throw failure;
                },
                1,
                HOURS);
        base.run();
        assertEquals(List.of(failure), errors);
    }

    @Test
    void stopEndsOnlyItsOwnTimeoutsEvenFromAnotherTimersTask() {
        var other = new TickloopTimer(base);
        Timeout own = timer.newTimeout(NOTHING, 2, HOURS);
        Timeout foreign = other.newTimeout(NOTHING, 3, HOURS);
        List<Timeout> returned = new ArrayList<>();
        other.newTimeout(timeout -> returned.addAll(timer.stop()), 1, HOURS);
        base.run();

        assertEquals(List.of(own), returned);
        assertTrue(foreign.isExpired());
        assertFalse(base.isClosed());
    }

    @Test
    void stopEndsTheThreadOfItsOwnBase() throws Exception {
        var owner = new TickloopTimer();
        Thread thread = TimerContract.awaitTask(owner, 0);
        owner.stop();
        thread.join(30_000);
        assertFalse(thread.isAlive());
    }

    @Test
    void itGivesItsBase() {
        assertSame(base, new TickloopTimer(base).base());
    }

    @Test
    void whatAnExecutorsTaskThrowsAndItsRefusalGoToTheErrorHandler() {
        var failure = new IOException();
        var refusal = new RejectedExecutionException();
        List<Runnable> pool = new ArrayList<>();
        var pooled = new TickloopTimer(base, 2, task -> {
            if (!pool.isEmpty()) {
                throw refusal;
            }
            pool.add(task);
        });
        pooled.newTimeout(
                own -> {
                    throw failure;
                },
                1,
                HOURS);
        pooled.newTimeout(NOTHING, 2, HOURS);
        base.run();
        pool.get(0).run();
        base.run();
        assertEquals(List.of(refusal, failure), errors);
        assertEquals(0, pooled.pendingTimeouts());
        assertEquals(Set.of(), pooled.stop());
    }

    @Test
    void anInterruptOfAnExecutorsTaskDoesNotReachTheLoop() {
        var interrupt = new InterruptedException();
        List<Runnable> pool = new ArrayList<>();
        new TickloopTimer(base, 0, pool::add)
                .newTimeout(
                        own -> {
                            throw interrupt;
                        },
                        1,
                        HOURS);
        base.run();
        pool.get(0).run();
        base.run();
        assertFalse(Thread.interrupted());
        assertSame(interrupt, errors.get(0).getCause());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCancelThatOverflowsTheStackCanBeRepeated(boolean ownsBase) throws Exception {
        var counting = new TickloopTimer(Runnable::run, 0, base, ownsBase ? clock : null);
        counting.newTimeout(NOTHING, 1, DAYS).cancel(); // Loads the classes.
        Timeout timeout = counting.newTimeout(NOTHING, 1, DAYS);
        assertTrue(onSmallStack(() -> cancelAsDeepAsPossible(timeout)));
        assertEquals(0, counting.pendingTimeouts());
    }

    @Test
    void aCancelThatOverflowsTheStackLosesNoNotice() throws Exception {
        var told = new ArrayList<Timeout>();
        var task = new TimerTask() {
            @Override
            public void run(Timeout timeout) {}

            @Override
            public void cancelled(Timeout timeout) {
                told.add(timeout);
            }
        };
        var owner = new TickloopTimer(Runnable::run, 0, base, clock);
        List<Timeout> added =
                Stream.generate(() -> owner.newTimeout(task, 1, DAYS)).limit(3).toList();
        added.get(0).cancel(); // Loads the classes.
        assertTrue(onSmallStack(() -> cancelAsDeepAsPossible(added.get(1))));
        base.runNonBlocking();
        assertEquals(TimerContract.NETTY_TELLS_OF_CANCELS ? added.subList(0, 2) : List.of(), told);
    }

    @SuppressWarnings("InfiniteRecursion")
    private static boolean cancelAsDeepAsPossible(Timeout timeout) {
        try {
            return cancelAsDeepAsPossible(timeout);
        } catch (StackOverflowError tooDeep) {
            return timeout.cancel();
        }
    }

    @Test
    void anAddThatOverflowsTheStackLeavesNothingForAStop() throws Exception {
        timer.newTimeout(NOTHING, 1, DAYS).cancel(); // Loads the classes.
        Timeout accepted = onSmallStack(() -> addAsDeepAsPossible(timer));
        assertEquals(Set.of(accepted), timer.stop());
    }

    /** Which call overflows depends on what has been compiled, so it takes some rounds. */
    @ParameterizedTest
    @CsvSource({"0, false", "1, false", "0, true", "1, true"})
    @Tag("long")
    void anAddThatOverflowsTheStackIsNotCounted(long limit, boolean ownsBase) throws Exception {
        var counting = new TickloopTimer(Runnable::run, limit, base, ownsBase ? clock : null);
        counting.newTimeout(NOTHING, 1, DAYS).cancel(); // Loads the classes.
        for (int round = 0; round < 20; round++) {
            Timeout accepted = onSmallStack(() -> addAsDeepAsPossible(counting));
            assertEquals(1, counting.pendingTimeouts());
            accepted.cancel();
        }
    }

    @SuppressWarnings("InfiniteRecursion")
    private static Timeout addAsDeepAsPossible(Timer timer) {
        try {
            return addAsDeepAsPossible(timer);
        } catch (StackOverflowError tooDeep) {
            return timer.newTimeout(NOTHING, 1, DAYS);
        }
    }

    @Test
    void closingTheBaseStopsTheTimer() {
        Timeout timeout = timer.newTimeout(NOTHING, 1, DAYS);
        base.close();

        assertTrue(timeout.isCancelled());
        assertThrows(IllegalStateException.class, () -> timer.newTimeout(NOTHING, 1, DAYS));
        assertThrows(IllegalStateException.class, () -> new TickloopTimer(base));
        assertEquals(Set.of(timeout), timer.stop());
        assertEquals(Set.of(), timer.stop());
    }

    @Test
    void anAddPastTheSubmissionLimitLeavesNothingBehind() throws Exception {
        base.runNonBlocking();
        Set<Timeout> accepted = new HashSet<>();
        onAnotherThread(() -> assertThrows(RejectedExecutionException.class, () -> {
                    for (int i = 0; i < 100; i++) {
                        accepted.add(timer.newTimeout(NOTHING, 1, DAYS));
                    }
                }))
                .get();

        assertFalse(accepted.isEmpty());
        assertEquals(accepted, timer.stop());
    }

    @Test
    void endedTimeoutsAndFullPagesCanBeCollected() {
        List<Reference<?>> ended = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            addAndEnd(i, ended);
        }
        base.run();
        awaitCollection(ended);
    }

    private void addAndEnd(int index, List<Reference<?>> ended) {
        var timeout = (LoopTimeout) timer.newTimeout(NOTHING, 1, HOURS);
        ended.add(new WeakReference<>(timeout));
        if (index == 0) {
            ended.add(new WeakReference<>(timeout.page));
        }
        if (index % 2 == 0) {
            timeout.cancel();
        }
    }

    @Test
    void theBaseLetsGoOfAStoppedTimer() {
        awaitCollection(List.of(stoppedTimer()));
    }

    private Reference<?> stoppedTimer() {
        var stopped = new TickloopTimer(base);
        stopped.stop();
        return new WeakReference<>(stopped);
    }

    private static void awaitCollection(List<Reference<?>> references) {
        for (int i = 0; i < 10 && !references.stream().allMatch(one -> one.refersTo(null)); i++) {
            System.gc();
        }
        assertEquals(0, references.stream().filter(one -> !one.refersTo(null)).count());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anAddThatRacesWithTheEndRunsOrIsReturnedOrThrows(boolean byClose) throws Exception {
        for (int round = 0; round < 25; round++) {
            try (EventBase shared = EventBase.create().start()) {
                race(shared, byClose);
            }
        }
    }

    private static void race(EventBase shared, boolean byClose) throws Exception {
        var racing = new TickloopTimer(shared);
        Set<Timeout> ran = ConcurrentHashMap.newKeySet();
        var adding = new CountDownLatch(2);
        Callable<List<Timeout>> producer = () -> {
            List<Timeout> added = new ArrayList<>();
            try {
                while (added.size() < 5_000) {
                    added.add(racing.newTimeout(ran::add, added.size() % 2, DAYS));
                    if (added.size() == 100) {
                        adding.countDown();
                    }
                }
            } catch (IllegalStateException stopped) {
                assertTrue(racing.isStopped() || shared.isClosed());
            }
            return added;
        };
        var producers = List.of(onAnotherThread(producer), onAnotherThread(producer));
        adding.await();
        if (byClose) {
            shared.close();
        }
        List<Timeout> ended = new ArrayList<>(racing.stop());
        ended.addAll(ran);

        Set<Timeout> accepted = new HashSet<>();
        for (var each : producers) {
            accepted.addAll(each.get());
        }
        assertEquals(accepted.size(), ended.size());
        assertTrue(accepted.equals(new HashSet<>(ended)));
        assertTrue(accepted.stream()
                .map(timeout -> ((LoopTimeout) timeout).event)
                .noneMatch(event -> event != null && event.isPending()));
    }
}
