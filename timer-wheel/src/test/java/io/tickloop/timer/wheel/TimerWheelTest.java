package io.tickloop.timer.wheel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.spi.TimerNode;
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
    void usesNoHeapBeforeTheFirstPoll() {
        TimerWheel<TimerNode> wheel = createQueue();
        addFalling(wheel, 1L << 53, 10_000);
        assertEquals(0, wheel.overdueCount());
    }

    @Test
    void doesNotBecomeAHeapWhenTimeGoesBack() {
        TimerWheel<TimerNode> wheel = createQueue();
        for (int order = 0; order < 1_000; order++) {
            wheel.add(new TimerNode(), 1L << 60, order);
        }
        assertEquals(0, wheel.poll(Long.MAX_VALUE).order());

        addFalling(wheel, 1L << 53, 100_000);

        assertTrue(wheel.overdueCount() < 2_000, wheel.overdueCount() + " nodes in the heap");
        wheel.checkInvariants();
    }

    @Test
    void wakesOnceForOneFarTimer() {
        TimerWheel<TimerNode> wheel = createQueue();
        wheel.add(new TimerNode(), 1L << 53, 0);
        wheel.add(new TimerNode(), (1L << 61) + 12_345, 1);
        assertEquals(0, wheel.poll(1L << 53).order());
        assertNull(wheel.poll(1L << 53));
        assertEquals((1L << 61) + 12_345, wheel.nextDeadline());
    }

    @Test
    void growsByAQuarterOnceLarge() {
        TimerWheel<TimerNode> wheel = createQueue();
        addFalling(wheel, 1L << 53, 1_050_000);
        assertTrue(wheel.capacity() <= 1.25 * wheel.size(), "room for " + wheel.capacity());
    }

    private static void addFalling(TimerWheel<TimerNode> wheel, long from, int count) {
        for (int index = 0; index < count; index++) {
            wheel.add(new TimerNode(), from - 1_000L * index, index);
        }
    }
}
