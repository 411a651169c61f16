package io.tickloop.examples;

import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.EventBase;
import java.time.Duration;
import java.util.function.Consumer;

/** Two timers whose first delay is not their period, for half a minute. Equal deadlines fire in order of add. */
final class TwoRepeatingTimers {
    private TwoRepeatingTimers() {}

    public static void main(String[] arguments) {
        try (EventBase base = EventBase.create()) {
            run(base, System.out::println);
        }
    }

    static void run(EventBase base, Consumer<String> out) {
        long start = base.now();
        Callback<Event> print = (event, ready) -> out.accept(Duration.ofNanos(base.now() - start)
                        .toSeconds() + " s: " + event.name().orElseThrow());

        base.newTimer(print).named("one").persistent().add(Duration.ofSeconds(10), Duration.ofSeconds(5));
        base.newTimer(print).named("two").persistent().add(Duration.ofSeconds(5), Duration.ofSeconds(10));
        base.exitAfter(Duration.ofSeconds(31));
        out.accept("One: at 10 s, then every 5 s. Two: at 5 s, then every 10 s.");
        base.run();
    }
}
