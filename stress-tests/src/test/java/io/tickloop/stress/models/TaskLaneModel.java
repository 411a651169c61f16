package io.tickloop.stress.models;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.Event;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jetbrains.lincheck.datastructures.Operation;

/**
 * The lane of tasks is read by the loop and by a shutdown while it is offered to. Each task that is accepted runs once,
 * and finds the changes that its thread made before it, although those come by another lane.
 */
public class TaskLaneModel extends Model {
    private final ExecutorService executor = base.asScheduledExecutor();
    private final Event timer = base.newTimer((event, ready) -> {});
    private final AtomicInteger owedRuns = new AtomicInteger();

    public TaskLaneModel() {
        timer.add(1, TimeUnit.HOURS);
        base.runNonBlocking();
    }

    @Operation
    public void turn() {
        base.runNonBlocking();
    }

    @Operation
    public void execute() {
        try {
            executor.execute(owedRuns::decrementAndGet);
            owedRuns.incrementAndGet();
        } catch (RejectedExecutionException refusal) {
            // Then it must not run.
        }
    }

    @Operation
    public void cancelAndExecute() {
        timer.cancel();
        owedRuns.incrementAndGet();
        base.execute(this::findNoTimer);
    }

    private void findNoTimer() {
        owedRuns.decrementAndGet();
        assertEquals(0, base.statistics().pendingTimers(), "the task has passed the cancel");
    }

    @Operation
    public void shutdown() {
        executor.shutdown();
    }

    @Override
    void validate() {
        runOut();
        assertEquals(0, owedRuns.get(), "tasks that were lost, less those that were refused and ran");
        assertEquals(executor.isShutdown(), executor.isTerminated());
    }
}
