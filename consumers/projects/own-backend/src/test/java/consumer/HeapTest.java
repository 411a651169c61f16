package consumer;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.testkit.TimerQueueConformance;
import io.tickloop.timer.heap.TimerHeap;

/** The testkit's other suite works with this JUnit too. */
class HeapTest extends TimerQueueConformance {
    @Override
    protected TimerQueue<TimerNode> createQueue() {
        return new TimerHeap<>();
    }
}
