package io.tickloop.stress.models;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.Event;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jetbrains.lincheck.datastructures.Operation;

/**
 * A persistent timer is added just as it ticks, or by two threads. Its deadline and period are those of the last add.
 */
public class PersistentModel extends Model {
    private final List<Long> ticks = new ArrayList<>();
    private final Event timer = base.newTimer((event, ready) -> ticks.add(backend.nanoTime() / SECOND))
            .persistent();

    /** Those of the add that has found the timer pending, and so has come last. */
    private volatile List<Long> expected;

    public PersistentModel() {}

    /** Sets a scenario up with a tick that is due. */
    @Operation
    public void due() {
        timer.addAt(SECOND, Duration.ofSeconds(1));
        base.runNonBlocking();
        backend.advance(SECOND);
    }

    @Operation
    public void turn() {
        base.runNonBlocking();
    }

    @Operation
    public void everyTwo() {
        if (timer.addAt(3 * SECOND, Duration.ofSeconds(2))) {
            expected = List.of(3L, 5L, 7L);
        }
    }

    @Operation
    public void everyThree() {
        if (timer.addAt(2 * SECOND, Duration.ofSeconds(3))) {
            expected = List.of(2L, 5L);
        }
    }

    @Override
    void validate() {
        ticks.clear();
        while (backend.nanoTime() < 7 * SECOND) {
            backend.advance(SECOND);
            base.runNonBlocking();
        }
        assertEquals(expected, ticks, "the seconds of its ticks");
    }
}
