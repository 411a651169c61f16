package io.tickloop.it;

import static io.tickloop.Interest.READ;
import static io.tickloop.it.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.RunResult;
import io.tickloop.Watcher;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.nio.channels.Pipe;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HooksTest extends OnEveryBackend {
    private EventBase base;

    @BeforeEach
    void openBase() {
        base = open(virtualTime().priorities(3));
    }

    @Test
    void prepareAndCheckStandAroundTheWait() {
        base.newCheck(noting("check")).daemon().add();
        base.newPrepare(noting("first prepare")).daemon().add();
        base.newPrepare(noting("second prepare")).daemon().add();
        base.schedule(ms(10), () -> note("timer"));
        base.run();
        assertTrace("0 first prepare []", "0 second prepare []", "10 check []", "10 timer");
    }

    @Test
    void theWaitTakesAccountOfWhatPrepareAdds() throws IOException {
        Pipe pipe = readyPipe();
        base.newPrepare((event, ready) -> {
                    event.cancel();
                    base.newIo(pipe.source(), READ, noting("reader")).add();
                    base.schedule(ms(5), () -> note("timer"));
                })
                .add();
        base.run();
        assertTrace("0 reader [read]", "5 timer");
    }

    @Test
    void aPrepareThatEndsTheLastEventOrStopsTheLoopPreventsTheWait() {
        base.newPrepare(noting("last", 1)).add();
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        base.newPrepare((event, ready) -> base.breakLoop()).add();
        assertEquals(RunResult.BROKEN, base.run());
    }

    @Test
    void aHookThatAnEarlierOneCancelsDoesNotRun() {
        Watcher second = base.newCheck(noting("second"));
        base.newCheck((event, ready) -> second.cancel()).daemon().add();
        second.add();
        base.schedule(ms(1), () -> note("timer"));
        base.run();
        assertTrace("1 timer");
    }

    @Test
    void hooksDoNotCountForRunOnce() {
        base.newCheck((event, ready) -> {}).add();
        Event postponed = base.schedule(ms(1), () -> note("timer"));
        base.runNonBlocking();
        postponed.add(ms(10));
        base.runOnce();
        assertTrace("10 timer");
    }

    @Test
    void idleRunsOnlyWhenNothingAsUrgentDoesAndKeepsTheLoopAwake() throws IOException {
        base.newIo(readyPipe().source(), READ, noting("reader", 2)).persistent().add();
        base.newIdle(noting("idle", 2)).add();
        base.newTimer(noting("low")).priority(2).activate();
        base.schedule(ms(10), () -> note("timer"));
        base.run();
        assertTrace("0 reader [read]", "0 reader [read]", "0 idle []", "0 idle []", "0 low [manual]", "10 timer");
    }

    @Test
    void aHookHasNoTimeout() {
        Watcher hook = base.newIdle(noting("idle"));
        assertRefused(UnsupportedOperationException.class, () -> hook.add(ms(1)), "add() with no argument");
        assertFalse(hook.isPending());
    }

    @Test
    void aHookThatAnotherThreadAddsJustBeforeTheWaitStillRuns() {
        Watcher late = base.newPrepare((event, ready) -> base.breakLoop());
        base.newPrepare((event, ready) -> {
                    event.cancel();
                    onAnotherThread(late::add);
                })
                .add();
        base.exitAfter(ms(100));
        assertEquals(RunResult.BROKEN, base.run());
        assertEquals(0, clock.elapsed().toMillis());
    }

    @Test
    void anotherThreadsHookRunsBeforeTheSleepThoughADumpHasTakenItIn() {
        EventBase own = open(virtualTime());
        own.newPrepare((event, ready) -> {
                    event.cancel();
                    onAnotherThread(own.newPrepare(noting("second", 1))::add);
                    own.dump();
                })
                .add();
        own.exitAfter(ms(10));
        own.run();
        assertTrace("0 second []");
    }
}
