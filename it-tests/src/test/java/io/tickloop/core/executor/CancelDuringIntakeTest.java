package io.tickloop.core.executor;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.core.support.LoopClock;
import io.tickloop.it.support.LoopTest;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

/** Holds a cancel between its change of the status and its look at the timer, where no user's code runs. */
class CancelDuringIntakeTest extends LoopTest {
    private final Semaphore statusChanged = new Semaphore(0);
    private final Semaphore takenIn = new Semaphore(0);

    private FutureTask<Boolean> cancel;

    @Override
    protected String backend() {
        return "nio";
    }

    @Test
    void aTaskThatIsCancelledJustAfterTheLoopHasListedItIsLetGo() throws Exception {
        EventBase base = open(virtualTime());
        var executor = (LoopExecutor) base.asScheduledExecutor();
        var task = new ScheduledTask<Void>(executor.details, (Runnable) () -> {}, false, LoopClock.NEVER, true) {
            @Override
            public void track() {
                super.track();
                if (cancel == null) {
                    cancel = inBackground(() -> cancel(false));
                    statusChanged.acquireUninterruptibly();
                }
            }

            @Override
            public void whenDone() {
                statusChanged.release();
                takenIn.acquireUninterruptibly();
            }
        };
        assertFalse(executor.startFuture(task).isDone());
        base.runNonBlocking();
        takenIn.release();
        assertTrue(cancel.get());
        base.runNonBlocking();
        assertFalse(TaskList.isListed(task));
    }
}
