package io.tickloop.stress.models;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jetbrains.lincheck.datastructures.Operation;

/**
 * An executor gets one task, and is shut down. The task is refused, run, cancelled or handed back, and only one of
 * these. The executor terminates, and not before the run is over.
 */
public class ExecutorModel extends Model {
    private final ScheduledExecutorService executor;
    private final AtomicInteger runs = new AtomicInteger();

    private volatile Future<?> future;
    private volatile boolean refused;
    private volatile boolean cancelled;
    private volatile int handedBack;
    private volatile boolean ranAfterTermination;
    private volatile boolean interruptStrayed;

    public ExecutorModel() {
        this(EventBase::asScheduledExecutor);
    }

    ExecutorModel(Function<EventBase, ScheduledExecutorService> view) {
        executor = view.apply(base);
    }

    private void work() {
        runs.incrementAndGet();
        ranAfterTermination = executor.isTerminated();
    }

    @Operation
    public void submit() {
        scheduleAfter(0);
    }

    @Operation
    public void schedule() {
        scheduleAfter(1);
    }

    private void scheduleAfter(long seconds) {
        try {
            future = executor.schedule(this::work, seconds, TimeUnit.SECONDS);
        } catch (RejectedExecutionException refusal) {
            refused = true;
        }
    }

    @Operation
    public void execute() {
        try {
            executor.execute(this::work);
        } catch (RejectedExecutionException refusal) {
            refused = true;
        }
    }

    /** Sets a scenario up with a task that is due, and that the loop has not yet taken in. */
    @Operation
    public void scheduleDue() {
        schedule();
        backend.advance(SECOND);
    }

    @Operation
    public void cancel() {
        cancelled = future != null && future.cancel(false);
    }

    @Operation
    public void interrupt() {
        cancelled = future.cancel(true);
    }

    /** Runs the future on this thread, as a user may. */
    @Operation
    public void runFuture() {
        ((Runnable) future).run();
    }

    @Operation
    public void turn() {
        base.runNonBlocking();
        noteStrayInterrupt();
    }

    final void noteStrayInterrupt() {
        if (Thread.interrupted()) {
            interruptStrayed = true;
        }
    }

    @Operation
    public void shutdown() {
        executor.shutdown();
    }

    @Operation
    public void shutdownNow() {
        handedBack = executor.shutdownNow().size();
    }

    @Override
    void validate() {
        base.runNonBlocking();
        assertEquals(
                future == null || future.isDone() ? 0 : 1, base.statistics().pendingTimers(), "timers");
        runOut();
        // A cancel also succeeds during the run.
        int withdrawn = cancelled && runs.get() == 0 ? 1 : 0;
        assertEquals(1, (refused ? 1 : 0) + runs.get() + withdrawn + handedBack, "the ways in which the task ended");
        assertTrue(future == null || (future.isDone() && future.isCancelled() == (cancelled || handedBack > 0)));
        assertFalse(ranAfterTermination, "it ran after the termination");
        assertFalse(interruptStrayed, "an interrupt has outlasted the task");
        assertTrue(executor.isTerminated(), "terminated");
        assertEquals(0, base.statistics().pendingTimers());
    }
}
