package io.tickloop.timer.common;

import io.tickloop.spi.TimerNode;
import io.tickloop.testkit.TimerQueueProperties;
import io.tickloop.timer.heap.TimerHeap;

class CommonOverHeapModelTest extends TimerQueueProperties<CommonTimeoutQueue<TimerNode>> {
    @Override
    protected CommonTimeoutQueue<TimerNode> createQueue() {
        return new CommonTimeoutQueue<>(new TimerHeap<>());
    }

    @Override
    protected void checkInvariants(CommonTimeoutQueue<TimerNode> queue) {
        queue.checkInvariants();
    }
}
