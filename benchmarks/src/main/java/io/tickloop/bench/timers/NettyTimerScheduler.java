package io.tickloop.bench.timers;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.util.Timeout;
import io.netty.util.Timer;
import io.tickloop.EventBase;
import io.tickloop.bench.measure.Setup;
import io.tickloop.netty.TickloopTimer;

/** Tickloop behind Netty's {@link Timer}. */
public final class NettyTimerScheduler extends Scheduler<Timeout> {
    private final EventBase base;
    private final Timer timer;

    public NettyTimerScheduler(Setup setup) {
        super(Order.BY_DEADLINE, Home.ANY_THREAD);
        base = setup.builder().build().start();
        timer = new TickloopTimer(base);
    }

    @Override
    Timeout trySchedule(Task task, long delay) {
        return timer.newTimeout(task, delay, NANOSECONDS);
    }

    @Override
    boolean cancel(Timeout timeout) {
        return timeout.cancel();
    }

    @Override
    public void close() {
        timer.stop();
        base.close();
    }
}
