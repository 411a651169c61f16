package io.tickloop.bench.timers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.util.HashedWheelTimer;
import io.netty.util.Timeout;

/** Netty's {@link HashedWheelTimer} with a tick of 1 ms. */
public final class HashedWheelScheduler extends Scheduler<Timeout> {
    /**
     * Its manual advises a larger wheel for many timeouts. This one spans the longest delay of any row, where the
     * default of 512 would visit every timer twice a second.
     */
    private static final int TICKS_PER_WHEEL = 65_536;

    private final HashedWheelTimer wheel = new HashedWheelTimer(1, MILLISECONDS, TICKS_PER_WHEEL);

    public HashedWheelScheduler() {
        super(Order.NONE, Home.ANY_THREAD);
        wheel.start();
    }

    @Override
    Timeout trySchedule(Task task, long delay) {
        return wheel.newTimeout(task, delay, NANOSECONDS);
    }

    @Override
    boolean cancel(Timeout timer) {
        return timer.cancel();
    }

    @Override
    public void close() {
        wheel.stop();
    }
}
