package io.tickloop.it;

import static io.tickloop.it.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.CloseHook;
import io.tickloop.EventBase;
import io.tickloop.RunResult;
import io.tickloop.it.support.CountingBackend;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class CloseHookTest extends OnEveryBackend {
    @Test
    void hooksRunOnceOnTheClosingThreadAfterTheTasksNewestFirst() throws Exception {
        EventBase base = open(realTime().name("closer")).start();
        CloseHook first =
                base.onClose(() -> note("first on " + Thread.currentThread().getName()));
        CloseHook withdrawn = base.onClose(() -> note("withdrawn"));
        CloseHook withdrawnLate = base.onClose(() -> note("withdrawn by another hook"));
        base.onClose(() -> note("last " + withdrawnLate.cancel()));
        assertTrue(withdrawn.cancel());
        assertFalse(withdrawn.cancel());
        onLoop(base, () -> {
            base.execute(() -> note("task"));
            base.close();
            return true;
        });
        base.close();
        assertTrace("0 task", "0 last true", "0 first on closer");
        assertFalse(first.cancel());
        assertRefused(IllegalStateException.class, () -> base.onClose(() -> {}), "is closed");
    }

    @Test
    void theyRunAfterAFailureAndOneThatThrowsStopsNoOther() {
        var failing = new CountingBackend() {
            @Override
            public void await(long timeoutNanos, Sink sink) throws IOException {
                clock.advance(ms(5));
                throw new IOException("the backend broke");
            }
        };
        EventBase base = open(virtualTime().wrapBackend(failing::around));
        base.onClose(() -> note("hook"));
        base.onClose(() -> {
            throw new IllegalStateException("a hook broke");
        });
        assertEquals(RunResult.FAILED, base.runUntilStopped());
        assertTrace("5 hook");
        assertEquals(
                List.of("the backend broke", "a hook broke"),
                takeErrors().stream().map(Throwable::getMessage).toList());

        clock.advance(ms(100));
        assertEquals(ms(5), base.statistics().idleTime(), "the time stops with the loop");
    }
}
