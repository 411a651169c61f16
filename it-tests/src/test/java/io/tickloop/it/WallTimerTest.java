package io.tickloop.it;

import static io.tickloop.it.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.Watcher;
import io.tickloop.it.support.CountingBackend;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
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
