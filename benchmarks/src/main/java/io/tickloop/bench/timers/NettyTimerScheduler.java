package io.tickloop.bench.timers;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.util.Timeout;
import io.netty.util.Timer;
import io.tickloop.bench.measure.Setup;
import io.tickloop.netty.TickloopTimer;

/** Tickloop behind Netty's {@link Timer}. */
public final class NettyTimerScheduler extends Scheduler<Timeout> {
    private final TickloopTimer timer;

    public NettyTimerScheduler(Setup setup) {
        super(Order.BY_DEADLINE, Home.ANY_THREAD);
        if (setup.equals(Setup.GIVEN_BASE)) {
            timer = new TickloopTimer(setup.builder().build().start());
        } else {
            // A base of its own takes its backend from here, or else the best of all that the harness has.
            System.setProperty("tickloop.backend", setup.backend());
            try {
                timer = new TickloopTimer();
            } finally {
                System.clearProperty("tickloop.backend");
            }
        }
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
        timer.base().close();
    }
}
