package io.tickloop.examples;

import io.tickloop.Event;
import io.tickloop.EventBase;
import java.time.Duration;

/** The smallest program: one timer, and a loop that returns when it has fired. */
final class SingleTimer {
    private SingleTimer() {}

    public static void main(String[] arguments) {
        try (EventBase base = EventBase.create()) {
            Event timer = base.newTimer((event, ready) -> System.out.println("One second has passed."));
            timer.add(Duration.ofSeconds(1));
            System.out.println("Waiting on " + base.backendName() + "...");
            base.run();
        }
    }
}
