package io.tickloop.timer.heap;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.spi.TimerQueueProvider;

/** Offers the heap under the name {@code heap}, with rank 100. It has no state, so any thread may use it. */
public final class HeapProvider implements TimerQueueProvider {
    /** For {@link java.util.ServiceLoader}. */
    public HeapProvider() {}

    @Override
    public String name() {
        return "heap";
    }

    @Override
    public int rank() {
        return 100;
    }

    @Override
    public <N extends TimerNode> TimerQueue<N> create() {
        return new TimerHeap<>();
    }
}
