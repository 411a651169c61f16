package io.tickloop.timer.heap;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueueProvider;
import io.tickloop.testkit.TimerQueueMemoryChecks;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;

class TimerHeapTest extends TimerQueueMemoryChecks<TimerHeap<TimerNode>> {
    @Override
    protected TimerHeap<TimerNode> createQueue() {
        return new TimerHeap<>();
    }

    @Override
    protected int capacity(TimerHeap<TimerNode> queue) {
        return queue.capacity();
    }

    @Test
    void isOfferedAsAService() {
        TimerQueueProvider provider = ServiceLoader.load(TimerQueueProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(candidate -> candidate.name().equals("heap"))
                .findAny()
                .orElseThrow();
        assertEquals(100, provider.rank());
        assertInstanceOf(TimerHeap.class, provider.create());
    }

    @Test
    void showsItsFirstNodeAndItsExactDeadline() {
        TimerHeap<TimerNode> heap = createQueue();
        TimerNode early = new TimerNode();
        TimerNode late = new TimerNode();
        assertNull(heap.peek());
        heap.add(late, 20, 0);
        heap.add(early, 10, 1);
        assertSame(early, heap.peek());
        heap.remove(early);
        assertSame(late, heap.peek());
        assertEquals(20, heap.nextDeadline());
    }

    @Test
    void reservesRoomOrChangesNothing() {
        TimerHeap<TimerNode> heap = createQueue();
        heap.add(new TimerNode(), 1, 0);
        heap.ensureCapacity(100_000);
        int capacity = heap.capacity();
        assertTrue(capacity >= 100_000);
        assertThrows(IllegalStateException.class, () -> heap.ensureCapacity(Integer.MAX_VALUE));
        assertEquals(capacity, heap.capacity());
        heap.checkInvariants();
    }
}
