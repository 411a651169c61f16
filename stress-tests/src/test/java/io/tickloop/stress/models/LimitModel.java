package io.tickloop.stress.models;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jetbrains.lincheck.datastructures.Operation;

/**
 * Two threads draw on a small submission limit through their own lanes. Nobody is refused before the limit is reached,
 * by blocks that another lane does not use or by cancelled timers. Each overshoots it by one at most, and all that was
 * accepted runs.
 */
public class LimitModel extends Model {
    private static final int LIMIT = 4;
    private static final int PRODUCERS = 2;

    private final AtomicInteger accepted = new AtomicInteger();
    private final AtomicInteger runs = new AtomicInteger();
    private final Runnable task = runs::incrementAndGet;

    private volatile boolean refused;

    public LimitModel() {
        super((builder, clock) -> builder.clock(clock).submissionLimit(LIMIT));
        base.runNonBlocking(); // The limit holds from the first run on, and never for the thread that makes it.
    }

    @Operation
    public void turn() {
        base.runNonBlocking();
    }

    /** Leaves the lane of tasks with the rest of a block. */
    @Operation
    public void execute() {
        offer(() -> base.execute(task));
    }

    /** Adds timers until it is refused, or has more than it can be allowed. */
    @Operation
    public void flood() {
        int added = 0;
        while (added <= LIMIT + PRODUCERS && offer(() -> base.schedule(1, TimeUnit.SECONDS, task))) {
            added++;
        }
    }

    /** Adds more timers than the limit, and cancels each at once. A refusal fails it. */
    @Operation
    public void churn() {
        for (int i = 0; i <= LIMIT; i++) {
            assertTrue(base.schedule(1, TimeUnit.SECONDS, task).cancel());
        }
    }

    private boolean offer(Runnable call) {
        try {
            call.run();
            accepted.incrementAndGet();
            return true;
        } catch (RejectedExecutionException refusal) {
            refused = true;
            return false;
        }
    }

    @Override
    void validate() {
        assertTrue(!refused || accepted.get() >= LIMIT, "refused below the limit");
        assertTrue(accepted.get() <= LIMIT + PRODUCERS, "accepted above the limit");
        runOut();
        assertEquals(accepted.get(), runs.get(), "runs");
        assertEquals(0, base.statistics().pendingTimers());
    }
}
