package io.tickloop.timer.heap;

import io.tickloop.spi.TimerNode;
import io.tickloop.testkit.TimerQueueProperties;

class TimerHeapModelTest extends TimerQueueProperties<TimerHeap<TimerNode>> {
    @Override
    protected TimerHeap<TimerNode> createQueue() {
        return new TimerHeap<>();
    }

    @Override
    protected void checkInvariants(TimerHeap<TimerNode> queue) {
        queue.checkInvariants();
    }
}
