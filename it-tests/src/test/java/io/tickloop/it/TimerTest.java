package io.tickloop.it;

import static io.tickloop.Interest.READ;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.CommonTimeout;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.MissedTicks;
import io.tickloop.RunResult;
import io.tickloop.it.support.CountingBackend;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimerTest extends OnEveryBackend {
    private EventBase base;

    @BeforeEach
    void openBase() {
        base = open(virtualTime());
    }

    @Test
    void addAndCancelSayWhetherItWasPending() {
        Event timer = base.newTimer(noting("t"));
        assertFalse(timer.cancel());
        assertFalse(timer.add(ms(10)));
        assertTrue(timer.add(20, MILLISECONDS));
        assertTrue(timer.cancel());
        assertFalse(timer.cancel());
        timer.activate();
        assertTrue(timer.add(ms(10)));
        base.run();
        assertFalse(timer.cancel());
        assertTrace("0 t [manual]");
    }

    @Test
    void aDelayCountsFromTheAddAndNotFromTheBatch() {
        Event second = base.newTimer(noting("second"));
        base.execute(() -> {
            clock.advance(ms(50));
            second.add(ms(30));
        });
        base.run();
        assertTrace("80 second [timeout]");
    }

    @Test
    void extremeDelaysLeaveOtherTimersAlone() {
        Event never = base.newTimer(noting("never"));
        never.add(Long.MAX_VALUE, NANOSECONDS);
        base.newTimer(noting("for ever")).add(Duration.ofSeconds(Long.MAX_VALUE));
        base.newTimer(noting("overflowed")).addAt(base.now() + Long.MAX_VALUE);
        base.newTimer(noting("month")).add(Duration.ofDays(30));
        base.newTimer(noting("negative")).add(-1, NANOSECONDS);
        base.newTimer(noting("most negative")).add(Duration.ofSeconds(Long.MIN_VALUE));
        base.newTimer(noting("plain")).add(ms(5));
        base.exitAfter(Duration.ofDays(17 * 365));
        assertEquals(RunResult.EXITED, base.run());
        assertTrace(
                "0 negative [timeout]", "0 most negative [timeout]", "5 plain [timeout]", "2592000000 month [timeout]");
        assertTrue(never.isPending());
        assertEquals(Duration.ofNanos(Long.MAX_VALUE), never.remaining());
    }

    @Test
    void aZeroDelayMeansTheNextTurn() {
        base.execute(() -> {
            base.schedule(Duration.ZERO, () -> note("timer"));
            base.execute(() -> note("task"));
        });
        base.runOnce();
        assertTrace("0 task");
        base.runOnce();
        assertTrace("0 task", "0 timer");
    }

    @Test
    void deadlinesInThePastKeepTheirOrder() {
        base.newTimer(noting("later")).addAt(base.now() - 10);
        base.newTimer(noting("earlier")).addAt(base.now() - 20);
        base.run();
        assertTrace("0 earlier [timeout]", "0 later [timeout]");
    }

    @Test
    void addAtReadsNoClock() {
        var reads = new AtomicInteger();
        EventBase counted = open(realTime().clock(() -> reads.incrementAndGet()));
        Event timer = counted.newTimer(noting("t"));
        int before = reads.get();
        timer.addAt(1000);
        timer.addAt(2000);
        assertEquals(before, reads.get());
    }

    @Test
    void remainingPausesAndResumes() {
        Event timer = base.newTimer(noting("t"));
        assertEquals(Duration.ZERO, timer.remaining());
        timer.add(ms(100));
        base.schedule(ms(30), () -> {
            Duration left = timer.remaining();
            timer.cancel();
            base.schedule(ms(500), () -> timer.add(left));
        });
        base.run();
        assertTrace("600 t [timeout]");
    }

    @Test
    void aFirstDelayIsApartFromThePeriod() {
        base.newTimer(noting("t", 3)).persistent().add(ms(10), ms(50));
        base.newTimer(noting("at", 2)).persistent().addAt(base.now() + 20_000_000, ms(5));
        base.run();
        assertTrace("10 t [timeout]", "20 at [timeout]", "25 at [timeout]", "60 t [timeout]", "110 t [timeout]");
    }

    @Test
    void aLaterAddReplacesThePeriodToo() {
        Event timer = base.newTimer(noting("t", 3)).persistent();
        timer.add(ms(10));
        base.schedule(ms(15), () -> timer.add(ms(100), ms(7)));
        base.run();
        assertTrace("10 t [timeout]", "115 t [timeout]", "122 t [timeout]");
    }

    @ParameterizedTest
    @CsvSource({
        "SKIP,     10 20 125 135 145 155 165 175 185 195 205 215 225 235",
        "ONCE,     10 20 125 125 135 145 155 165 175 185 195 205 215 225",
        "CATCH_UP, 10 20 125 125 125 125 125 125 125 125 125 125 130 140"
    })
    void aStallOfTenPeriodsFollowsThePolicy(MissedTicks policy, String expected) {
        Event timer = base.newTimer((event, ready) -> {
            trace.add(String.valueOf(clock.elapsed().toMillis()));
            if (trace.size() == 2) {
                clock.advance(ms(105));
            } else if (trace.size() == 14) {
                event.cancel();
            }
        });
        timer.persistent().missedTicks(policy).add(ms(10));
        base.run();
        assertEquals(expected, String.join(" ", trace));
    }

    @Test
    void commonTimeoutsShareOneOrderAfterAStall() {
        CommonTimeout first = base.commonTimeout(ms(25));
        CommonTimeout second = base.commonTimeout(ms(30));
        base.execute(() -> {
            base.newTimer(noting("25")).add(first);
            base.newTimer(noting("30")).add(second);
            clock.advance(ms(10));
            base.newTimer(noting("35")).add(first);
            clock.advance(ms(90));
        });
        base.run();
        assertTrace("100 25 [timeout]", "100 30 [timeout]", "100 35 [timeout]");
    }

    @ParameterizedTest
    @CsvSource({"heap, 1", "wheel, 1", "heap, 100", "wheel, 100"})
    void randomChangesGiveTheOrderOfASortedList(String queue, long step) {
        record Entry(int timer, long deadline) {}
        EventBase tested = open(virtualTime().timerQueue(queue));
        var random = new Random(7);
        List<Entry> reference = new ArrayList<>();
        List<Event> timers = IntStream.range(0, 500)
                .mapToObj(index -> tested.newTimer((event, ready) -> note("t" + index)))
                .toList();
        Runnable changes = () -> {
            for (int change = 0; change < 5000; change++) {
                int index = random.nextInt(timers.size());
                long delay = step * (1 + random.nextInt(40));
                boolean wasPending = reference.removeIf(entry -> entry.timer == index);
                int kind = random.nextInt(4);
                Event timer = timers.get(index);
                if (kind == 0) {
                    assertEquals(wasPending, timer.cancel());
                } else {
                    assertEquals(
                            wasPending, kind == 1 ? timer.add(tested.commonTimeout(ms(delay))) : timer.add(ms(delay)));
                    reference.add(new Entry(index, delay));
                }
            }
        };
        changes.run();
        tested.execute(changes);
        tested.runNonBlocking();
        changes.run();
        tested.run();
        reference.sort(Comparator.comparingLong(Entry::deadline));
        assertEquals(
                reference.stream()
                        .map(entry -> entry.deadline + " t" + entry.timer)
                        .toList(),
                trace);
    }

    @Test
    void timersThatShareACommonTimeoutShareNoOption() {
        CommonTimeout common = base.commonTimeout(ms(10));
        Event changed = base.newTimer(noting("changed", 2));
        Event other = base.newTimer(noting("other"));
        changed.add(common);
        other.add(common);
        changed.cancel();
        changed.named("mine").persistent().add(common);
        base.run();
        assertTrace("10 other [timeout]", "10 changed [timeout]", "20 changed [timeout]");
        assertTrue(other.name().isEmpty());
    }

    @Test
    void aClockThatStepsBackLeavesTheRemainingTime() {
        Event timer = base.newTimer(noting("t"));
        timer.add(ms(100));
        clock.advance(ms(40));
        long before = base.now();
        clock.advance(ms(-1000));
        assertEquals(before, base.now());
        assertEquals(ms(60), timer.remaining());
        base.run();
        assertTrace("-900 t [timeout]");
    }

    @Test
    void nowIsCachedOnlyOnTheLoopInsideABatch() {
        base.newTimer((event, ready) -> {
                    clock.advance(ms(5));
                    note("loop " + base.now());
                    onAnotherThread(() -> note("other " + base.now()));
                })
                .add(ms(1));
        base.run();
        note("after " + base.now());
        assertTrace("6 loop 1000000", "6 other 6000000", "6 after 6000000");
    }

    @Test
    void cachedTimeDoesNotDateAnotherThreadsAdd() throws Exception {
        var backend = new CountingBackend();
        EventBase cached = open(virtualTime().cachedTime().wrapBackend(backend::around));
        var run = inBackground(cached::runUntilStopped);
        backend.sleeps.acquire();
        clock.advance(Duration.ofHours(1));
        cached.exitAfter(Duration.ofSeconds(30));
        run.get();
        assertEquals(Duration.ofSeconds(3630), clock.elapsed());
    }

    @Test
    void aShortTimerIsNotEarlyAndDoesNotSpin() {
        var backend = new CountingBackend();
        EventBase real = open(realTime().wrapBackend(backend::around));
        for (int i = 0; i < 20; i++) {
            long start = System.nanoTime();
            backend.waits.set(0);
            real.newTimer((event, ready) -> assertTrue(System.nanoTime() - start >= 300_000))
                    .add(300, MICROSECONDS);
            real.run();
            assertTrue(backend.waits.get() <= 4, () -> backend.waits + " waits");
        }
    }

    @Test
    void aDayOfTimersPassesOnVirtualTimeWithAChannelBesideIt() throws IOException {
        Pipe pipe = pipe();
        var bytes = new AtomicInteger();
        base.newIo(pipe.source(), READ, (event, ready) -> bytes.addAndGet(receive(pipe.source())))
                .persistent()
                .add();
        base.newTimer((event, ready) -> send(pipe.sink())).persistent().add(Duration.ofMinutes(1));
        base.exitAfter(Duration.ofDays(1).plusSeconds(1));
        base.run();
        assertEquals(24 * 60, bytes.get());
    }
}
