package io.tickloop.it.executor;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.EventBase;
import io.tickloop.it.support.ChildJvm;
import io.tickloop.netty.TickloopTimer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Fills the heap of a child JVM. */
class NettyTimerMemoryTest {
    @Test
    void aFullHeapLosesNoTimeoutAtTheFirstExpiryOrInAStop() throws Exception {
        try (var child = new ChildJvm(ChildJvm.command(List.of("-Xmx16m", "-XX:+UseSerialGC"), Shortage.class))) {
            assertEquals(List.of("ran true, stopped false, then 1"), child.finish(0));
        }
    }

    static final class Shortage {
        private static boolean ran;

        private Shortage() {}

        public static void main(String[] arguments) {
            try (EventBase base =
                    EventBase.builder().errorHandler((event, error) -> {}).build()) {
                var timer = new TickloopTimer(base);
                timer.newTimeout(timeout -> {}, 1, HOURS);
                base.runNonBlocking();
                timer.newTimeout(timeout -> ran = true, 0, HOURS);
                base.timeUntilNextDeadline();
                HeapFiller.whileFull(base::runNonBlocking);
                base.runNonBlocking();
                boolean stopped = HeapFiller.whileFull(timer::stop);
                System.out.println("ran " + ran + ", stopped " + stopped + ", then "
                        + timer.stop().size());
            }
        }
    }
}
