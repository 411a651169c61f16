package io.tickloop.bench.timers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import org.junit.jupiter.api.Test;

class TurnMeterTest {
    private static final long WORK = MILLISECONDS.toNanos(20);

    @Test
    void aLongCallbackMakesALongTurn() {
        try (EventBase base = EventBase.create().start()) {
            TurnMeter meter = new TurnMeter(base);

            base.execute(TurnMeterTest::work);
            long turn = meter.takeLongest();

            assertTrue(turn >= WORK, () -> turn + " ns");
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
