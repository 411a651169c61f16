package io.tickloop.netty;

import static io.tickloop.netty.TickloopTimerTest.onAnotherThread;
import static io.tickloop.netty.TimerContract.NOTHING;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.netty.util.Timeout;
import io.tickloop.EventBase;
import io.tickloop.RunResult;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.testkit.ManualClock;
import io.tickloop.testkit.VirtualTime;
import io.tickloop.timer.heap.TimerHeap;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A timer that owns its base, here on virtual time, whose clock wraps around after ten seconds. */
class LongTimeoutsTest {
    private final List<Throwable> errors = new ArrayList<>();
    private final ManualClock clock = new ManualClock(Long.MAX_VALUE - SECONDS.toNanos(10));
    private final EventBase base = VirtualTime.builder(clock)
            .timerQueue(this::queueThatCanFail)
            .errorHandler((event, error) -> errors.add(error))
            .build();
    private final TickloopTimer timer = new TickloopTimer(Runnable::run, 0, base, clock);

    /** The deadlines of the timeouts that have fired, and when they did, in milliseconds. */
    private final List<Long> deadlines = new ArrayList<>();

    private final List<Long> firedAt = new ArrayList<>();

    private Runnable beforeQueueAdd = () -> {};

    @AfterEach
    void stop() {
        timer.stop();
        assertEquals(List.of(), errors);
    }

    @SuppressWarnings("unchecked")
    private TimerQueue<TimerNode> queueThatCanFail() {
        var heap = new TimerHeap<>();
        return (TimerQueue<TimerNode>) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {TimerQueue.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("add")
                            && arguments[0].toString().contains("LoopTimeout")) {
                        beforeQueueAdd.run();
                    }
                    return method.invoke(heap, arguments);
                });
    }

    private Timeout add(long millis) {
        long deadline = clock.elapsed().toMillis() + millis;
        return timer.newTimeout(
                own -> {
                    deadlines.add(deadline);
                    firedAt.add(clock.elapsed().toMillis());
                },
                millis,
                MILLISECONDS);
    }

    private List<Timeout> addMany(int count, long millis) {
        return Stream.generate(() -> add(millis)).limit(count).toList();
    }

    @Test
    void aPageOfThemIsOneEventAndCancellingThemRunsNothing() {
        List<Timeout> added = addMany(10 * TimeoutPage.SIZE, 30_000);
        base.runNonBlocking();
        assertEquals(10, base.statistics().pendingTimers());
        assertEquals(added.size(), timer.pendingTimeouts());

        added.forEach(timeout -> assertTrue(timeout.cancel()));
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertEquals(0, base.statistics().callbacks());
        assertEquals(Duration.ZERO, clock.elapsed());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void longAndShortOnesFireAtTheirDeadlines(int seed) {
        int expected = addAndCancelAtRandom(new Random(seed), 0);
        assertEquals(deadlines, firedAt);
        assertEquals(expected, deadlines.size());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void afterStallsTheyStillFireInOrderAndNeverEarly(int seed) {
        int expected = addAndCancelAtRandom(new Random(seed), 3_000);
        assertEquals(deadlines.stream().sorted().toList(), deadlines);
        assertEquals(expected, deadlines.size());
        for (int i = 0; i < expected; i++) {
            assertTrue(firedAt.get(i) >= deadlines.get(i));
        }
    }

    /** Adds from callbacks and from other threads, runs until all is over, and returns how many were not cancelled. */
    private int addAndCancelAtRandom(Random random, int longestStall) {
        List<Timeout> added = new ArrayList<>();
        Runnable round = () -> {
            int longest = random.nextBoolean() ? 2_000 : 20_000;
            for (int left = random.nextInt(150); left >= 0; left--) {
                added.add(add(random.nextInt(longest)));
                if (random.nextBoolean()) {
                    added.get(random.nextInt(added.size())).cancel();
                }
            }
        };
        for (int i = 0; i < 40; i++) {
            base.newTimer((event, ready) -> {
                        if (random.nextBoolean()) {
                            round.run();
                        } else {
                            onAnotherThread(Executors.callable(round)).get();
                        }
                        clock.advance(Duration.ofMillis(random.nextInt(4) == 0 ? random.nextInt(longestStall + 1) : 0));
                    })
                    .add(random.nextInt(20_000), MILLISECONDS);
        }
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertEquals(0, timer.pendingTimeouts());
        return (int) added.stream().filter(timeout -> !timeout.isCancelled()).count();
    }

    @Test
    void aStandInThatRunsOutOfMemoryGoesOnLater() {
        var full = new OutOfMemoryError();
        addMany(3, 30_000);
        beforeQueueAdd = () -> {
            if (clock.elapsed().toMillis() < 29_700) {
                throw full;
            }
        };
        base.run();

        assertEquals(List.of(30_000L, 30_000L, 30_000L), firedAt);
        assertSame(full, errors.get(0));
        errors.clear();
    }

    @Test
    void theyFireThoughThereIsNeverMemoryForTheirEvents() {
        var full = new OutOfMemoryError();
        add(30_000);
        add(30_150);
        beforeQueueAdd = () -> {
            throw full;
        };
        base.exitAfter(Duration.ofMinutes(1));
        base.run();

        assertEquals(List.of(30_000L, 30_200L), firedAt);
        assertEquals(0, timer.pendingTimeouts());
        assertEquals(0, base.statistics().pendingTimers());
        errors.removeIf(full::equals);
    }

    @Test
    void aBaseThatIsClosingTakesNoMore() {
        add(30_000);
        base.execute(() -> {
            base.close();
            assertThrows(IllegalStateException.class, () -> add(40_000));
        });
        assertEquals(RunResult.CLOSED, base.run());
    }

    @Test
    void aCloseWhileAStandInRunsIsNoFailure() {
        List<Timeout> added = addMany(3, 30_000);
        beforeQueueAdd = base::close;
        assertEquals(RunResult.CLOSED, base.run());
        assertEquals(Set.copyOf(added), timer.stop());
    }

    @Test
    void theLongestDelayNeverEndsAndHoldsUpNoOther() {
        Timeout never = timer.newTimeout(NOTHING, Long.MAX_VALUE, DAYS);
        add(5_000);
        base.exitAfter(Duration.ofDays(3_650));
        base.run();

        assertEquals(List.of(5_000L), firedAt);
        assertFalse(never.isExpired());
    }
}
