package io.tickloop.stress.models;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Event;
import io.tickloop.RunResult;
import io.tickloop.Statistics;
import java.util.concurrent.TimeUnit;
import org.jetbrains.lincheck.datastructures.Operation;

/**
 * The loop goes to sleep for an hour just as another thread does something that is not urgent. It must not stay asleep
 * with a cancelled timer, or with a pile of submissions.
 */
public class RestModel extends Model {
    /** So low that two entries in one lane are a pile. */
    private static final int LIMIT = 32;

    private final Event filed = base.schedule(2, TimeUnit.HOURS, () -> {});

    private volatile RunResult result;

    public RestModel() {
        super((builder, clock) -> builder.clock(clock).submissionLimit(LIMIT));
        base.schedule(1, TimeUnit.HOURS, () -> {});
        base.runNonBlocking();
    }

    @Operation
    public void run() {
        result = base.run();
    }

    @Operation
    public void cancelFiled() {
        filed.cancel();
        assertEquals(1, statisticsAtRest().pendingTimers(), "timers that the loop holds");
    }

    @Operation
    public void cancelUnseen() {
        scheduleFar().cancel();
        Statistics statistics = statisticsAtRest();
        assertEquals(2, statistics.pendingTimers(), "timers that the loop holds");
        assertEquals(0, statistics.backlog(), "timers that the lanes hold");
    }

    @Operation
    public void pileUp() {
        scheduleFar();
        scheduleFar();
        assertTrue(statisticsAtRest().backlog() < 2, "both wait in their lane");
    }

    private Event scheduleFar() {
        return base.schedule(2, TimeUnit.HOURS, () -> {});
    }

    /** It also ends the run. */
    private Statistics statisticsAtRest() {
        backend.awaitRest();
        Statistics statistics = base.statistics();
        base.exit();
        return statistics;
    }

    @Override
    void validate() {
        assertEquals(RunResult.EXITED, result);
    }
}
