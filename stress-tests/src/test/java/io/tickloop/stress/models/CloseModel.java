package io.tickloop.stress.models;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jetbrains.lincheck.datastructures.Operation;

/** The base closes just as it is given work. A task or a hook is refused or runs, and no future is left hanging. */
public class CloseModel extends Model {
    private final ScheduledExecutorService executor = base.asScheduledExecutor();
    private final AtomicInteger accepted = new AtomicInteger();
    private final AtomicInteger runs = new AtomicInteger();
    private final Runnable task = runs::incrementAndGet;

    private volatile Future<?> future;

    public CloseModel() {}

    @Operation
    public void close() {
        base.close();
    }

    @Operation
    public void fillTaskLane() {
        fillLane(() -> base.execute(() -> {}));
    }

    /** The same, after a turn that takes in a full lane. */
    @Operation
    public void catchUpAndClose() {
        OneStep.run(base::runNonBlocking);
        close();
    }

    @Operation
    public void onClose() {
        unlessRefused(() -> base.onClose(task), 1);
    }

    @Operation
    public void execute() {
        unlessRefused(() -> base.execute(task), 1);
    }

    @Operation
    public void submit() {
        unlessRefused(() -> future = executor.submit(task), 1);
    }

    @Operation
    public void schedule() {
        unlessRefused(() -> future = executor.schedule(task, 1, TimeUnit.SECONDS), 0);
    }

    @Operation
    public void delay() {
        unlessRefused(() -> future = base.delay(Duration.ofSeconds(1)), 0);
    }

    private void unlessRefused(Runnable call, int expectedRuns) {
        try {
            call.run();
            accepted.addAndGet(expectedRuns);
        } catch (RejectedExecutionException | IllegalStateException refusal) {
            // Then it must not run.
        }
    }

    @Override
    void validate() {
        assertEquals(accepted.get(), runs.get(), "runs");
        assertTrue(future == null || future.isDone(), "the future is done");
        assertTrue(executor.isTerminated(), "terminated");
    }
}
