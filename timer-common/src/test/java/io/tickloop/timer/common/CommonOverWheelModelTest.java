package io.tickloop.timer.common;

import io.tickloop.spi.TimerNode;
import io.tickloop.timer.wheel.WheelProvider;

class CommonOverWheelModelTest extends CommonOverHeapModelTest {
    @Override
    protected CommonTimeoutQueue<TimerNode> createQueue() {
        return new CommonTimeoutQueue<>(new WheelProvider().create());
    }
}
