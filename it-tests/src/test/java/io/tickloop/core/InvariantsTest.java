package io.tickloop.core;

import static io.tickloop.it.support.Refusals.assertContains;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.tickloop.Event;
import io.tickloop.EventBase;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The check that follows every test has to notice an event that the loop has lost. */
class InvariantsTest {
    @Test
    void aTimerThatHasLeftItsQueueIsNoticed() {
        try (var base = (LoopBase) EventBase.create()) {
            var timer = (CoreEvent) base.schedule(Duration.ofHours(1), () -> {});
            base.runNonBlocking();
            Invariants.check(base, List.of());
            base.engine.levels.standard.timers.remove(timer);
            assertBroken(base, List.of(), "no longer has");
            assertBroken(base, List.of(timer), "is filed");
        }
    }

    @Test
    void anAddThatNeverReachedTheLoopIsNoticed() {
        try (var base = (LoopBase) EventBase.create()) {
            Event timer = base.schedule(Duration.ofHours(1), () -> {});
            base.engine.levels.standard.timerLanes.mine().relaxedPoll();
            assertBroken(base, List.of(timer), "is in a lane");
        }
    }

    private static void assertBroken(EventBase base, List<Event> known, String invariant) {
        var broken = assertThrows(AssertionError.class, () -> Invariants.check(base, known));
        assertContains(broken.getCause().getMessage(), invariant);
    }
}
