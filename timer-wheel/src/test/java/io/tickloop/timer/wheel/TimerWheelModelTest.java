package io.tickloop.timer.wheel;

import io.tickloop.spi.TimerNode;
import io.tickloop.testkit.TimerQueueProperties;

class TimerWheelModelTest extends TimerQueueProperties<TimerWheel<TimerNode>> {
    @Override
    protected TimerWheel<TimerNode> createQueue() {
        return new TimerWheel<>(4);
    }

    @Override
    protected void checkInvariants(TimerWheel<TimerNode> queue) {
        queue.checkInvariants();
    }
}
