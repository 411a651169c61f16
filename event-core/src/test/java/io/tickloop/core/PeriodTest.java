package io.tickloop.core;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.Event;
import io.tickloop.EventBase;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Another thread gives a timer a new period and the deadline that it has, just as the loop works out its next tick. */
class PeriodTest extends EngineTest {
    private static final long DEADLINE = 1000;

    private volatile long now;
    private Runnable atNextReading;

    private long readClock() {
        Runnable action = atNextReading;
        atNextReading = null;
        if (action != null) {
            action.run();
        }
        return now;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theNextTickHasTheNewPeriod(boolean isInALane) {
        LoopBase base = open(EventBase.builder().clock(this::readClock));
        Event timer = base.newTimer((event, ready) -> {}).persistent();
        base.schedule(Duration.ofNanos(DEADLINE), () -> {
            if (isInALane) {
                CompletableFuture.runAsync(((CoreEvent) timer)::resubmit).join();
            }
        });
        base.schedule(
                Duration.ofNanos(DEADLINE),
                () -> atNextReading =
                        () -> CompletableFuture.runAsync(() -> timer.addAt(DEADLINE, Duration.ofNanos(20)))
                                .join());
        timer.addAt(DEADLINE, Duration.ofNanos(7000));
        now = DEADLINE;
        base.runNonBlocking();
        base.runNonBlocking();

        assertEquals(Duration.ofNanos(20), timer.remaining());
    }
}
