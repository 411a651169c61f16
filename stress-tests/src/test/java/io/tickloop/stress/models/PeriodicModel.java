package io.tickloop.stress.models;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.RunResult;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jetbrains.lincheck.datastructures.Operation;

/**
 * A run of a periodic task begins or ends just as the task is stopped. No timer is left, and no further run comes.
 */
public class PeriodicModel extends Model {
    private final AtomicInteger runs = new AtomicInteger();

    private volatile ScheduledExecutorService executor;
    private volatile Future<?> future;
    private volatile Runnable handedOver;

    public PeriodicModel() {}

    /** Sets a scenario up with a task that is due, and runs on a worker. */
    @Operation
    public void onWorker() {
        schedule(base.asScheduledExecutor(this::handOver));
    }

    /** The same for one that runs on the loop's thread. */
    @Operation
    public void onLoop() {
        schedule(base.asScheduledExecutor());
    }

    private void schedule(ScheduledExecutorService view) {
        executor = view;
        future = view.scheduleAtFixedRate(runs::incrementAndGet, 0, 1, TimeUnit.HOURS);
    }

    private void handOver(Runnable task) {
        handedOver = task;
    }

    @Operation
    public void serve() {
        handedOver.run();
    }

    @Operation
    public void turn() {
        base.runNonBlocking();
    }

    @Operation
    public void cancel() {
        future.cancel(true);
    }

    @Operation
    public void shutdown() {
        executor.shutdown();
    }

    @Override
    void validate() {
        assertTrue(future.isCancelled() && runs.get() <= 1);
        assertEquals(RunResult.NOTHING_PENDING, base.runNonBlocking());
        assertEquals(executor.isShutdown(), executor.isTerminated());
    }
}
