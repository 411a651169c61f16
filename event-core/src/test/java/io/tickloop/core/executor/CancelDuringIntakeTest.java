package io.tickloop.core.executor;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.core.LoopExecutor;
import io.tickloop.core.ScheduledTask;
import io.tickloop.core.support.LoopClock;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Holds a cancel between its change of the status and its look at the timer, where no user's code runs. */
class CancelDuringIntakeTest {
    private final Semaphore statusChanged = new Semaphore(0);
    private final Semaphore takenIn = new Semaphore(0);

    private FutureTask<Boolean> cancel;

    @AutoClose
    private final EventBase base = EventBase.create();

    @Test
    void aTaskThatIsCancelledJustAfterTheLoopHasListedItIsLetGo() throws Exception {
        var executor = (LoopExecutor) base.asScheduledExecutor();
        var task = new ScheduledTask<Void>(executor.details, (Runnable) () -> {}, false, LoopClock.NEVER, true) {
            @Override
            public void track() {
                super.track();
                if (cancel == null) {
                    cancel = new FutureTask<>(() -> cancel(false));
                    new Thread(cancel).start();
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
