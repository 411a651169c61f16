package io.tickloop.timer.common;

import static org.junit.jupiter.api.Assertions.assertFalse;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.timer.wheel.WheelProvider;
import org.junit.jupiter.api.Test;

class CommonOverWheelTest extends CommonOverHeapTest {
    @Override
    TimerQueue<TimerNode> createGeneral() {
        return new WheelProvider().create();
    }

    @Test
    void letsTheGeneralQueuePrepare() {
        TimerQueue<TimerNode> queue = createQueue();
        for (int order = 0; order < 100_000; order++) {
            queue.add(new TimerNode(), order, order);
        }
        assertFalse(queue.prepare(Long.MAX_VALUE));
    }
}
