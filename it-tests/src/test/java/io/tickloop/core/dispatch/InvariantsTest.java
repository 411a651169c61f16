package io.tickloop.core.dispatch;

import static io.tickloop.it.support.Refusals.assertContains;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.core.event.CoreEvent;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The check that follows every test has to notice an event that the loop has lost. */
class InvariantsTest {
    @Test
    void aTimerThatHasLeftItsQueueIsNoticed() {
        try (EventBase base = EventBase.create()) {
            var timer = (CoreEvent) base.schedule(Duration.ofHours(1), () -> {});
            base.runNonBlocking();
            Invariants.check(base, List.of());

            Internals.dispatchOf(base).levels.of(0).timers.remove(timer);
            assertBroken(base, List.of(), "no longer has");
            assertBroken(base, List.of(timer), "is filed, waiting to run, or in the inbox");
        }
    }

    @Test
    void anAddThatNeverReachedTheInboxIsNoticed() {
        try (EventBase base = EventBase.create()) {
            var timer = (CoreEvent) base.schedule(Duration.ofHours(1), () -> {});
            Internals.inboxOf(base).timers.remove();
            assertBroken(base, List.of(timer), "is in the inbox");
        }
    }

    private static void assertBroken(EventBase base, List<Event> known, String invariant) {
        var broken = assertThrows(AssertionError.class, () -> Invariants.check(base, known));
        assertContains(broken.getCause().getMessage(), invariant);
    }
}
