package io.tickloop.stress.models;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Event;
import io.tickloop.stress.races.GuardedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jetbrains.lincheck.datastructures.Operation;

/**
 * Another thread does work that needs the loop's lock, just as a timer fires and adds itself again. No two threads are
 * ever in the timer queue, and each guest finds what it came for.
 */
public class GuestModel extends Model {
    private final ScheduledExecutorService executor = base.asScheduledExecutor();
    private final Event timer = base.newTimer((event, ready) -> addAgain());
    private final Future<?> task;

    private volatile boolean running;
    private volatile boolean hasRun;
    private volatile boolean gaveUp;

    public GuestModel() {
        super((builder, clock) -> builder.clock(clock).timerQueue(GuardedQueue::new));
        timer.add(1, TimeUnit.SECONDS);
        task = executor.schedule(() -> {}, 1, TimeUnit.HOURS);
        base.runNonBlocking();
        backend.advance(SECOND);
    }

    private void addAgain() {
        running = true;
        timer.add(1, TimeUnit.HOURS);
        hasRun = true;
        running = false;
    }

    @Operation
    public void turn() {
        base.runNonBlocking();
    }

    /**
     * Lincheck never lets go of the monitor in a timed wait. So an interrupt ends the call where it would wait, and the
     * rest is left to the jcstress tests.
     */
    @Operation
    public void cancelAndWait() {
        Thread.currentThread().interrupt();
        try {
            assertTrue(timer.cancelAndWait(), "it has cancelled one of the adds");
            assertFalse(running, "the callback is still running");
            assertFalse(timer.isPending(), "the callback's add still stands");
        } catch (InterruptedException wouldWait) {
            gaveUp = true;
        } finally {
            Thread.interrupted();
        }
    }

    @Operation
    public void shutdownNow() {
        assertEquals(1, executor.shutdownNow().size(), "tasks handed back");
    }

    @Override
    void validate() {
        base.runNonBlocking();
        assertTrue(hasRun || !gaveUp, "it would have waited for a run that never came");
        assertEquals(
                (timer.isPending() ? 1 : 0) + (task.isDone() ? 0 : 1),
                base.statistics().pendingTimers());
        assertEquals(executor.isShutdown(), task.isCancelled());
    }
}
