package io.tickloop.timer.common;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.spi.TimerQueueWrapper;
import io.tickloop.timer.heap.TimerHeap;
import java.lang.reflect.Proxy;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;

class CommonTimeoutWrapperTest {
    private final TimerQueueWrapper wrapper =
            ServiceLoader.load(TimerQueueWrapper.class).findFirst().orElseThrow();
    private boolean full;

    @Test
    void isOfferedAsAService() {
        assertEquals(100, wrapper.rank());
        assertInstanceOf(CommonTimeoutQueue.class, wrapper.wrap(new TimerHeap<>()));
    }

    @Test
    void refusesAQueueWithNodes() {
        TimerHeap<TimerNode> heap = new TimerHeap<>();
        heap.add(new TimerNode(), 0, 0);
        assertThrows(IllegalArgumentException.class, () -> wrapper.wrap(heap));
    }

    @Test
    void changesNothingWhenTheGeneralQueueRefusesAnAdd() {
        CommonTimeoutQueue<TimerNode> queue = new CommonTimeoutQueue<>(heapThatCanBeFull());
        TimerNode node = new TimerNode();
        queue.addCommon(node, 10, 1, 10);

        full = true;
        assertThrows(IllegalStateException.class, () -> queue.add(node, 20, 2));
        assertThrows(IllegalStateException.class, () -> queue.addCommon(node, 30, 3, 30));
        assertThrows(IllegalStateException.class, () -> queue.addCommon(new TimerNode(), 5, 4, 5));

        queue.checkInvariants();
        assertEquals(1, queue.size());
        assertSame(node, queue.poll(10));
        assertEquals(1, node.order());
    }

    @SuppressWarnings("unchecked")
    private TimerQueue<TimerNode> heapThatCanBeFull() {
        TimerHeap<TimerNode> heap = new TimerHeap<>();
        return (TimerQueue<TimerNode>) Proxy.newProxyInstance(
                TimerQueue.class.getClassLoader(), new Class<?>[] {TimerQueue.class}, (proxy, method, arguments) -> {
                    if (full && method.getName().equals("add")) {
                        throw new IllegalStateException("full");
                    }
                    return method.invoke(heap, arguments);
                });
    }
}
