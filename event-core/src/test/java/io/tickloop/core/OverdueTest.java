package io.tickloop.core;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.EventBase;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Timers that a callback adds for a time that has passed, while others are due. */
class OverdueTest extends EngineTest {
    private final LoopBase base = open(EventBase.builder().clock(() -> 0));

    private void addAt(String name, long deadline) {
        base.newTimer((event, ready) -> trace.add(name)).addAt(deadline);
    }

    @Test
    void theyWaitForTheNextTurnAndThenRunByDeadline() {
        long now = base.now();
        base.newCheck((event, ready) -> trace.add("turn")).daemon().add();
        base.newTimer((event, ready) -> {
                    addAt("later", now - 20);
                    addAt("earlier", now - 30);
                })
                .addAt(now - 10);
        addAt("due", now - 5);
        base.run();
        assertEquals(
                List.of("due", "earlier", "later"),
                trace.stream().filter(line -> !line.equals("turn")).toList());
        assertEquals("turn", trace.get(trace.indexOf("due") + 1));
    }
}
