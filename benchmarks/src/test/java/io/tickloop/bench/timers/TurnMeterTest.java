package io.tickloop.bench.timers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.bench.timers.TurnMeter.Turn;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import org.junit.jupiter.api.Test;

class TurnMeterTest {
    private static final long WORK = MILLISECONDS.toNanos(20);

    @Test
    void aLongCallbackCountsAfterTheCheckHook() {
        try (EventBase base = EventBase.create().start()) {
            TurnMeter meter = new TurnMeter(base);

            base.execute(TurnMeterTest::work);
            Turn turn = meter.takeLongest();

            assertTrue(turn.nanos() - turn.beforeCheck() >= WORK, turn::toString);
        }
    }

    private static void work() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long end = threads.getCurrentThreadCpuTime() + WORK;
        while (threads.getCurrentThreadCpuTime() < end) {
            Thread.onSpinWait();
        }
    }
}
