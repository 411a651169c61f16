package io.tickloop.timer.wheel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.spi.TimerQueueProvider;
import io.tickloop.testkit.TimerQueueMemoryChecks;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;

class TimerWheelTest extends TimerQueueMemoryChecks<TimerWheel<TimerNode>> {
    @Override
    protected TimerWheel<TimerNode> createQueue() {
        return new TimerWheel<>();
    }

    @Override
    protected int capacity(TimerWheel<TimerNode> queue) {
        return queue.capacity();
    }

    @Test
    void isOfferedAsAService() {
        TimerQueueProvider provider = ServiceLoader.load(TimerQueueProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(candidate -> candidate.name().equals("wheel"))
                .findAny()
                .orElseThrow();
        assertEquals(200, provider.rank());
        assertInstanceOf(TimerWheel.class, provider.create());
    }

    @Test
    void usesTheHeapOnlyWhileSmall() {
        TimerWheel<TimerNode> wheel = createQueue();
        addFalling(wheel, 1L << 53, 10_000);
        assertEquals(TimerWheel.SMALL_QUEUE, wheel.heapSize());
    }

    @Test
    void doesNotBecomeAHeapWhenTimeGoesBack() {
        TimerWheel<TimerNode> wheel = createQueue();
        for (int order = 0; order < 1_000; order++) {
            wheel.add(new TimerNode(), 1L << 60, order);
        }
        assertEquals(0, wheel.poll(Long.MAX_VALUE).order());

        addFalling(wheel, 1L << 53, 100_000);

        assertTrue(wheel.heapSize() < 2_000, wheel.heapSize() + " nodes in the heap");
        wheel.checkInvariants();
    }

    @Test
    void wakesOnceForOneFarTimer() {
        TimerWheel<TimerNode> wheel = new TimerWheel<>(0);
        wheel.add(new TimerNode(), 1L << 53, 0);
        wheel.add(new TimerNode(), (1L << 61) + 12_345, 1);
        assertEquals(0, wheel.poll(1L << 53).order());
        assertNull(wheel.poll(1L << 53));
        assertEquals((1L << 61) + 12_345, wheel.nextDeadline());
    }

    @Test
    void growsByAPageOnceLarge() {
        TimerWheel<TimerNode> wheel = createQueue();
        addFalling(wheel, 1L << 53, 1_050_000);
        assertTrue(wheel.capacity() <= wheel.size() + NodeTable.PAGE_LENGTH, "room for " + wheel.capacity());
    }

    /** Each round leaves a split bucket behind, and makes the next one earlier. */
    @Test
    void fallsBackOnTheHeapWhenItRunsShortOfWheels() {
        TimerWheel<TimerNode> wheel = new TimerWheel<>(0);
        for (int round = 0; round < 60; round++) {
            long start = -1_000_000L * round;
            for (int index = 0; index < 200; index++) {
                wheel.add(new TimerNode(), start + 1_000L * index, start + 1_000L * index);
            }
            assertEquals(start, wheel.poll(start).order());
            wheel.checkInvariants();
        }
        assertTrue(wheel.heapSize() > 1_000, wheel.heapSize() + " nodes in the heap");
        assertDrainsByOrder(wheel, 60 * 199);
    }

    /** Deadlines at every scale, and then orders at every scale, make each split as poor as it can be. */
    @Test
    void hasEnoughWheelsForTheDeepestSplit() {
        TimerWheel<TimerNode> wheel = new TimerWheel<>(0);
        for (int index = 0; index < 2_000; index++) {
            wheel.add(new TimerNode(), Long.MIN_VALUE, Long.MIN_VALUE + index % 2);
        }
        for (int bit = 1; bit <= Long.SIZE; bit++) {
            long offset = -1L >>> (Long.SIZE - bit);
            wheel.add(new TimerNode(), Long.MIN_VALUE, Long.MIN_VALUE + offset);
            wheel.add(new TimerNode(), Long.MIN_VALUE + offset, Long.MAX_VALUE);
        }
        assertEquals(Long.MIN_VALUE, wheel.poll(Long.MAX_VALUE).order());
        assertEquals(2 * Wheel.MAXIMUM_LEVELS, wheel.wheelsInUse());
        assertDrainsByOrder(wheel, 1_999 + 2 * Long.SIZE);
    }

    @Test
    void staysShallowAsTimePasses() {
        TimerWheel<TimerNode> wheel = new TimerWheel<>(0);
        wheel.add(new TimerNode(), TimerQueue.NEVER, 0);
        for (long now = 0; now < 300_000; now++) {
            wheel.add(new TimerNode(), now + 5_000, now);
            wheel.poll(now);
            assertTrue(wheel.wheelsInUse() <= 5 && wheel.heapSize() <= 32, "at " + now);
        }
    }

    private static void assertDrainsByOrder(TimerWheel<TimerNode> wheel, int count) {
        long previous = Long.MIN_VALUE;
        for (int index = 0; index < count; index++) {
            long order = wheel.poll(Long.MAX_VALUE).order();
            assertTrue(order >= previous, order + " after " + previous);
            previous = order;
        }
        assertEquals(0, wheel.size());
        assertEquals(0, wheel.wheelsInUse());
    }

    private static void addFalling(TimerWheel<TimerNode> wheel, long from, int count) {
        for (int index = 0; index < count; index++) {
            wheel.add(new TimerNode(), from - 1_000L * index, index);
        }
    }
}
