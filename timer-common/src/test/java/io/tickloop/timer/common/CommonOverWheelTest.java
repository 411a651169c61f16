package io.tickloop.timer.common;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.timer.wheel.WheelProvider;

class CommonOverWheelTest extends CommonOverHeapTest {
    @Override
    TimerQueue<TimerNode> createGeneral() {
        return new WheelProvider().create();
    }
}
