package io.tickloop.timer.wheel;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.spi.TimerQueueProvider;

/** Offers the wheel under the name {@code wheel}, with rank 200. It has no state, so any thread may use it. */
public final class WheelProvider implements TimerQueueProvider {
    /** For {@link java.util.ServiceLoader}. */
    public WheelProvider() {}

    @Override
    public String name() {
        return "wheel";
    }

    @Override
    public int rank() {
        return 200;
    }

    @Override
    public <N extends TimerNode> TimerQueue<N> create() {
        return new TimerWheel<>();
    }
}
