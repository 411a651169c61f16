package io.tickloop.it;

import static io.tickloop.it.support.Refusals.assertContains;
import static io.tickloop.it.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.RunResult;
import io.tickloop.WallSchedule;
import io.tickloop.Watcher;
import io.tickloop.it.support.CountingBackend;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WallTimerTest extends OnEveryBackend {
    private static final Duration HOUR = Duration.ofHours(1);

    private EventBase base;

    @BeforeEach
    void openBase() {
        clock.setWallTime(at("11:20:00"));
        base = open(virtualTime());
    }

    private static Instant at(String time) {
        return Instant.parse("2030-01-01T" + time + "Z");
    }

    private Callback<Event> notingWallTime(int runs) {
        return (event, ready) -> {
            assertTrue(ready.isTimeout());
            trace.add(clock.wallClock().instant().toString().substring(11, 19));
            if (trace.size() == runs) {
                event.cancel();
            }
        };
    }

    private void setClockAfter(Duration delay, String time) {
        base.schedule(delay, () -> clock.setWallTime(at(time)));
    }

    @Test
    void anInstantFiresOnceAndOneInThePastAtOnce() {
        Watcher timer = base.newWallTimer(at("11:21:00"), noting("future"));
        timer.add();
        base.newWallTimer(Instant.MIN, noting("past")).add();
        base.newWallTimer(Instant.MAX, noting("never")).daemon().add();
        assertEquals(Duration.ofMinutes(1), timer.remaining());
        base.run();
        assertTrace("0 past [timeout]", "60000 future [timeout]");
        assertFalse(timer.isPending());
    }

    @Test
    void anIntervalIsAlignedToItsOffset() {
        base.newWallTimer(HOUR, Duration.ZERO, notingWallTime(2)).add();
        base.run();
        base.newWallTimer(Duration.ofMinutes(10), Duration.ofMinutes(-63), notingWallTime(4))
                .add();
        base.run();
        assertTrace("12:00:00", "13:00:00", "13:07:00", "13:17:00");
    }

    @Test
    void aJumpForwardFiresOnceWithinASecondAndRelativeTimersIgnoreIt() {
        base.newWallTimer(HOUR, Duration.ZERO, notingWallTime(3)).add();
        setClockAfter(ms(100), "15:59:00");
        base.schedule(Duration.ofSeconds(30), () -> note("relative"));
        base.run();
        assertTrace("15:59:00", "30000 relative", "16:00:00");
    }

    @Test
    void aChangeDuringTheWaitIsSeenWithinASecond() {
        var setting = new CountingBackend() {
            @Override
            public void await(long timeoutNanos, Sink sink) throws IOException {
                if (waits.get() == 0) {
                    clock.setWallTime(at("18:00:00"));
                }
                super.await(timeoutNanos, sink);
            }
        };
        EventBase waiting = open(virtualTime().wrapBackend(setting::around));
        waiting.newWallTimer(at("17:00:00"), notingWallTime(1)).add();
        waiting.run();
        assertTrace("18:00:00");
    }

    @Test
    void aJumpBackBringsTicksForwardAndPutsAnInstantOff() {
        base.newWallTimer(HOUR, Duration.ZERO, notingWallTime(2)).add();
        base.newWallTimer(at("11:30:00"), notingWallTime(0)).add();
        setClockAfter(ms(100), "09:50:00");
        base.run();
        assertTrace("10:00:00", "11:00:00", "11:30:00");
    }

    @Test
    void aJumpBackBetweenTheAddAndTheRunIsFollowedToo() {
        base.newWallTimer(HOUR, Duration.ZERO, notingWallTime(1)).add();
        clock.setWallTime(at("08:59:00"));
        base.run();
        assertTrace("09:00:00");
    }

    // ---- Schedules.

    /** Gives these times, and then ends. */
    private static WallSchedule times(String... times) {
        return after -> Stream.of(times)
                .map(WallTimerTest::at)
                .filter(after::isBefore)
                .findFirst()
                .orElse(null);
    }

    private static WallSchedule dailyAt(String time) {
        return WallSchedule.daily(LocalTime.parse(time), ZoneOffset.UTC);
    }

    @Test
    void aScheduleFiresAtEachOfItsTimesAndThenEnds() {
        Watcher timer = base.newWallTimer(times("11:00:00", "11:30:00", "14:05:00"), notingWallTime(0));
        timer.add();
        assertEquals(Duration.ofMinutes(10), timer.remaining());
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertTrace("11:30:00", "14:05:00");

        timer.add();
        assertFalse(timer.isPending());
        assertEquals(RunResult.NOTHING_PENDING, base.run());
    }

    @Test
    void itIsNotPendingInItsLastRun() {
        base.newWallTimer(times("11:30:00", "11:40:00"), (event, ready) -> trace.add("" + event.isPending()))
                .add();
        base.run();
        assertTrace("true", "false");
    }

    @Test
    void aDailyTimerRunsOnceOnEachDayThatTheClocksChange() {
        var berlin = ZoneId.of("Europe/Berlin");
        for (String start : List.of("2030-03-30T00:00:00Z", "2030-10-26T00:00:00Z")) {
            clock.setWallTime(Instant.parse(start));
            base.newWallTimer(WallSchedule.daily(LocalTime.of(2, 30), berlin), (event, ready) -> {
                        trace.add(OffsetDateTime.ofInstant(clock.wallClock().instant(), berlin)
                                .toString());
                        if (trace.size() % 3 == 0) {
                            event.cancel();
                        }
                    })
                    .add();
            base.run();
        }
        assertTrace(
                "2030-03-30T02:30+01:00",
                "2030-03-31T03:00+02:00",
                "2030-04-01T02:30+02:00",
                "2030-10-26T02:30+02:00",
                "2030-10-27T02:30+02:00",
                "2030-10-28T02:30+01:00");
    }

    @Test
    void aScheduleThatThrowsIsReportedAndEndsAfterTheRunThatIsDue() {
        var failure = new IllegalArgumentException("planned");
        WallSchedule once = after -> {
            if (after.isBefore(at("11:30:00"))) {
                return at("11:30:00");
            }
            throw failure;
        };
        Watcher timer = base.newWallTimer(once, notingWallTime(0));
        timer.add();
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertTrace("11:30:00");
        assertEquals(List.of(failure), takeErrors());

        assertRefused(IllegalArgumentException.class, timer::add, "planned");
        assertFalse(timer.isPending());
    }

    @Test
    void soIsOneThatDoesNotAdvance() {
        Watcher timer = base.newWallTimer(after -> at("11:30:00"), notingWallTime(0));
        timer.add();
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertTrace("11:30:00");
        assertContains(takeErrors().getFirst().getMessage(), "does not advance");
        assertRefused(IllegalStateException.class, timer::add, "does not advance");
    }

    @Test
    void timesOfAScheduleThatAreJumpedOverFireAsOne() {
        base.newWallTimer(times("12:00:00", "13:00:00", "15:00:00"), notingWallTime(0))
                .add();
        setClockAfter(ms(100), "14:00:00");
        base.run();
        assertTrace("14:00:00", "15:00:00");
    }

    @Test
    void aScheduleFollowsAJumpBackAlsoBeforeTheRun() {
        base.newWallTimer(times("09:00:00", "10:00:00", "12:00:00"), notingWallTime(0))
                .add();
        clock.setWallTime(at("09:30:00"));
        base.run();
        assertTrace("10:00:00", "12:00:00");
    }

    @Test
    void aStepBackOfAnHourDoesNotRepeatADailyRun() {
        base.newWallTimer(dailyAt("12:00"), notingWallTime(2)).add();
        setClockAfter(Duration.ofMinutes(50), "11:10:00");
        base.run();
        assertEquals(Instant.parse("2030-01-02T12:00:00Z"), clock.wallClock().instant());
    }

    @Test
    void aScheduleThatFailsAfterAJumpBackEnds() {
        base.newWallTimer(after -> after.isBefore(at("11:00:00")) ? after : at("12:00:00"), notingWallTime(0))
                .add();
        setClockAfter(ms(100), "09:00:00");
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertTrace();
        assertEquals(1, takeErrors().size());
    }

    @Test
    void aDumpDescribesASchedule() {
        base.newWallTimer(dailyAt("12:00"), notingWallTime(0)).add();
        assertContains(base.dump(), "at 12:00 in Z each day");
    }

    // ---- Small steps.

    @Test
    void aTinyStepBackDoesNotRepeatATick() {
        base.newWallTimer(HOUR, Duration.ZERO, notingWallTime(2)).add();
        setClockAfter(Duration.ofMinutes(40).plusMillis(1), "11:59:59.990");
        base.run();
        assertTrace("12:00:00", "13:00:00");
    }

    @ParameterizedTest
    @CsvSource({"11:59:59, 13:00:00", "11:00:02, 13:00:00", "10:59:00, 11:00:00"})
    void onlyAStepBackOfAWholeIntervalRepeatsTicks(String setTo, String nextTick) {
        base.newWallTimer(HOUR, Duration.ZERO, notingWallTime(2)).add();
        setClockAfter(Duration.ofMinutes(40).plusSeconds(1), setTo);
        base.run();
        assertTrace("12:00:00", nextTick);
    }

    @Test
    void twoSmallStepsBackRepeatNoTickEither() {
        base.newWallTimer(HOUR, Duration.ZERO, notingWallTime(2)).add();
        setClockAfter(Duration.ofMinutes(41), "11:30:00");
        setClockAfter(Duration.ofMinutes(42), "10:50:00");
        base.run();
        assertTrace("12:00:00", "13:00:00");
    }

    @Test
    void aYearOfVirtualTimeTakesAFewTurns() {
        base.newWallTimer(at("11:20:00").plus(Duration.ofDays(365)), notingWallTime(0))
                .add();
        base.run();
        assertTrace("11:20:00");
        assertTrue(base.statistics().turns() <= 3, base.statistics()::toString);
    }

    @Test
    void aRealLoopLooksAtTheWallClockEverySecond() {
        var setting = new CountingBackend() {
            @Override
            public void await(long timeoutNanos, Sink sink) {
                assertTrue(timeoutNanos < 1_000_000_000);
                clock.setWallTime(at("18:00:00"));
            }
        };
        EventBase real = open(realTime().wallClock(clock.wallClock()).wrapBackend(setting::around));
        real.newWallTimer(at("17:00:00"), notingWallTime(1)).add();
        real.run();
        assertTrace("18:00:00");
    }

    @Test
    void misuseIsRefused() {
        Watcher timer = base.newWallTimer(at("12:00:00"), noting("t"));
        assertRefused(UnsupportedOperationException.class, () -> timer.add(HOUR), "add() with no argument");
        assertRefused(UnsupportedOperationException.class, timer::persistent, "only once");
        assertRefused(
                IllegalArgumentException.class, () -> base.newWallTimer(Duration.ZERO, HOUR, noting("t")), "positive");
    }
}
