package io.tickloop.examples;

import io.tickloop.CommonTimeout;
import io.tickloop.Event;
import io.tickloop.EventBase;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** Many timers of one duration. They wait in one list, so each add and cancel takes constant time. */
final class CommonTimeouts {
    private static final int TIMERS = 100_000;

    private CommonTimeouts() {}

    public static void main(String[] arguments) {
        try (EventBase base = EventBase.create()) {
            CommonTimeout second = base.commonTimeout(Duration.ofSeconds(1));
            var fired = new AtomicInteger();
            for (int i = 0; i < TIMERS; i++) {
                Event timer = base.newTimer((event, ready) -> fired.incrementAndGet());
                timer.add(second);
                if (i % 4 == 0) {
                    timer.cancel();
                }
            }
            base.run();
            System.out.println(fired + " of " + TIMERS + " timers fired; the others were cancelled.");
        }
    }
}
