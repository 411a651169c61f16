package io.tickloop.timer.common;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.spi.TimerQueueWrapper;

/** Offers the lists for common timeouts, with rank 100. It has no state, so any thread may use it. */
public final class CommonTimeoutWrapper implements TimerQueueWrapper {
    /** For {@link java.util.ServiceLoader}. */
    public CommonTimeoutWrapper() {}

    @Override
    public int rank() {
        return 100;
    }

    @Override
    public <N extends TimerNode> TimerQueue<N> wrap(TimerQueue<TimerNode> general) {
        if (general.size() != 0) {
            throw new IllegalArgumentException("The queue to wrap has nodes in it: wrap it first, then add them");
        }
        return new CommonTimeoutQueue<>(general);
    }
}
