package io.tickloop.timer.wheel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.spi.TimerNode;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Long work comes in steps, and before it is needed. The clock is a number, which each step advances. */
class PrepareTest {
    private static final int COUNT = 200_000;
    private static final long MILLISECOND = 1_000_000;
    private static final long SECOND = 1_000 * MILLISECOND;
    private static final long STEP_TIME = 50_000;

    /** No step moves more entries than this. */
    private static final int STEP_SIZE = 5_000;

    private final TimerWheel<TimerNode> wheel = new TimerWheel<>(0);
    private final SplittableRandom random = new SplittableRandom(8);
    private long now;

    @Test
    void splitsSpreadDeadlinesInStepsAfterAStall() {
        fill(SECOND, SECOND);
        now = 10 * SECOND;
        assertTrue(prepareFully() >= COUNT / STEP_SIZE);
        assertNotNull(wheel.poll(now));
    }

    @Test
    void splitsEqualDeadlinesInStepsAfterAStall() {
        List<Timer> nodes = fill(SECOND, 1);
        now = 10 * SECOND;
        assertTrue(prepareFully() >= 2 * COUNT / STEP_SIZE, "once to read the orders, and once by them");
        assertSame(nodes.get(0), wheel.poll(now));
    }

    /** Each prepare alone would have little to do here, but a thousand of them together must not be long either. */
    @Test
    void countsTheCancelledEntriesBetweenPolls() {
        List<TimerNode> nodes = Stream.generate(TimerNode::new).limit(2 * COUNT).toList();
        for (int index = 0; index < nodes.size(); index++) {
            wheel.add(nodes.get(index), index, index);
        }
        prepareFully();
        int front = COUNT / 5;
        for (int index = 0; index < front; index++) {
            if (index % 400 != 0) {
                wheel.remove(nodes.get(index));
            }
        }
        now = SECOND;
        int steps = 0;
        for (int index = 0; index < front; index += 400) {
            steps += prepareFully();
            assertSame(nodes.get(index), wheel.poll(now));
        }
        assertTrue(steps >= front / STEP_SIZE, steps + " steps");
    }

    @Test
    void isReadyAtTheFirstOfManySpreadDeadlines() {
        fill(SECOND, SECOND);
        assertTrue(runUntil(SECOND + MILLISECOND) < MILLISECOND / 10);
        assertTrue(wheel.size() < COUNT);
    }

    @Test
    void isReadyAtEachOfTwoSharedDeadlines() {
        fill(SECOND, 1);
        fill(2 * SECOND, 1);
        for (long deadline = SECOND; deadline <= 2 * SECOND; deadline += SECOND) {
            runUntil(deadline - 1);
            now = deadline;
            assertTrue(prepareFully() <= 2);
            assertEquals(0, wheel.poll(now).order());
        }
    }

    @Test
    void splitsEarlyBehindATimerThatKeepsFiring() {
        fill(SECOND, 1);
        Timer ticker = new Timer();
        for (long tick = 950 * MILLISECOND; tick < SECOND; tick += MILLISECOND) {
            add(ticker, tick, 0);
            assertTrue(runUntil(tick) <= STEP_TIME, "the tick waits for one step at most");
            assertFalse(ticker.isQueued());
        }
        now = SECOND;
        assertTrue(prepareFully() <= 2);
        assertNotNull(wheel.poll(now));
    }

    @Test
    void doesNotSplitFarTimersForANearOne() {
        fill(3_600 * SECOND, SECOND);
        TimerNode near = new TimerNode();
        wheel.add(near, MILLISECOND, 0);
        assertEquals(MILLISECOND, wheel.nextDeadline());
        assertTrue(wheel.prepare(MILLISECOND));
        assertSame(near, wheel.poll(MILLISECOND));
        assertTrue(wheel.prepare(MILLISECOND));
        assertNull(wheel.poll(MILLISECOND));
        assertTrue(wheel.nextDeadline() > 3_599 * SECOND);
    }

    @Test
    void doesNotWakeEarlyForAModestQueue() {
        for (int index = 0; index < 20_000; index++) {
            wheel.add(new TimerNode(), SECOND, index);
        }
        assertEquals(SECOND, wheel.nextDeadline());
    }

    private List<Timer> fill(long first, long spread) {
        List<Timer> timers = Stream.generate(Timer::new).limit(COUNT).toList();
        for (int index = 0; index < COUNT; index++) {
            add(timers.get(index), first + random.nextLong(spread), index);
        }
        return timers;
    }

    private void add(Timer timer, long deadline, long order) {
        timer.deadline = deadline;
        wheel.add(timer, deadline, order);
    }

    /** Returns how many steps it took. */
    private int prepareFully() {
        int steps = 0;
        while (!wheel.prepare(now)) {
            steps++;
        }
        return steps;
    }

    /** Acts as a loop until the given time, and returns how late the latest timer was. */
    private long runUntil(long end) {
        long latest = 0;
        while (wheel.nextDeadline() <= end) {
            now = Math.max(now, wheel.nextDeadline());
            if (!wheel.prepare(now)) {
                now += STEP_TIME;
            } else if (wheel.poll(now) instanceof Timer timer) {
                latest = Math.max(latest, now - timer.deadline);
            }
        }
        return latest;
    }

    private static final class Timer extends TimerNode {
        long deadline;
    }
}
