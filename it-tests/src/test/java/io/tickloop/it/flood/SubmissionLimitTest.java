package io.tickloop.it.flood;

import static io.tickloop.it.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.it.support.OnEveryBackend;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SubmissionLimitTest extends OnEveryBackend {
    private static final int LIMIT = 2000;

    private EventBase base;
    private int accepted;
    private int ran;

    @BeforeEach
    void openBase() {
        base = open(virtualTime().priorities(3).submissionLimit(LIMIT).batchLimit(100));
    }

    private void submitUntilRefused(Runnable submit) throws Exception {
        onAnotherThread(() -> assertThrows(RejectedExecutionException.class, () -> {
            for (int i = 0; i <= LIMIT; i++) {
                submit.run();
                accepted++;
            }
        }));
    }

    @ParameterizedTest
    @ValueSource(strings = {"tasks", "due timers", "urgent due timers", "activations"})
    void itHoldsForABaseThatIsDrivenStepByStep(String flood) throws Exception {
        Callback<Event> count = (event, ready) -> ran++;
        base.runNonBlocking();
        for (int step = 0; step < 50; step++) {
            submitUntilRefused(() -> {
                switch (flood) {
                    case "tasks" -> base.execute(() -> ran++);
                    case "due timers" -> base.schedule(Duration.ZERO, () -> ran++);
                    case "urgent due timers" -> base.newTimer(count).priority(0).add(Duration.ZERO);
                    default -> base.newTimer(count).activate();
                }
            });
            base.runOnce();
            assertTrue(accepted - ran <= 2 * LIMIT, () -> "a backlog of " + (accepted - ran));
        }
        base.run();
        assertEquals(accepted, ran);
    }

    @Test
    void neitherCallsBeforeTheFirstRunNorThoseOfTheDriverAreRefusedOrCounted() throws Exception {
        Runnable fill = () -> IntStream.range(0, 3 * LIMIT).forEach(i -> base.execute(() -> ran++));
        onAnotherThread(fill);
        base.runOnce();
        fill.run();
        submitUntilRefused(() -> base.execute(() -> ran++));
        assertEquals(LIMIT, accepted);
        fill.run();
        base.run();
        assertEquals(10 * LIMIT, ran);
    }

    @Test
    void timersThatHaveBeenCancelledDoNotCountWhileACallbackBlocks() throws Exception {
        block(base.start());
        Callable<Integer> producer = () -> {
            Event[] live = new Event[LIMIT / 8];
            int cancelled = 0;
            for (int i = 0; i < 50 * LIMIT; i++) {
                Event oldest = live[i % live.length];
                cancelled += oldest != null && oldest.cancel() ? 1 : 0;
                live[i % live.length] = base.schedule(Duration.ofHours(1), () -> {});
            }
            return cancelled + live.length;
        };
        var other = inBackground(producer);
        assertEquals(100 * LIMIT, producer.call() + other.get());
    }

    @Test
    void anUnlimitedTaskIsAcceptedAndKeepsItsOrder() throws Exception {
        base.runNonBlocking();
        submitUntilRefused(() -> base.execute(() -> ran++));
        onAnotherThread(() -> base.executeUnlimited(() -> note("after " + ran)));
        base.close();
        assertTrace("0 after " + LIMIT);
        assertRefused(RejectedExecutionException.class, () -> base.executeUnlimited(() -> {}), "is closed");
    }
}
