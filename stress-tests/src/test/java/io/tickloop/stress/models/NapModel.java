package io.tickloop.stress.models;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.Event;
import io.tickloop.RunResult;
import java.util.concurrent.TimeUnit;
import org.jetbrains.lincheck.datastructures.Operation;

/**
 * One cancel makes the loop nap, and the last comes before, during or after that nap. The run ends, and does not go on
 * for an hour. It uses the system's clock, since the loop naps on no other.
 */
public class NapModel extends Model {
    private final Event first = base.schedule(1, TimeUnit.HOURS, () -> {});
    private final Event last = base.schedule(1, TimeUnit.HOURS, () -> {});

    private volatile RunResult result;

    public NapModel() {
        super((builder, virtualClock) -> {});
        base.runNonBlocking();
        first.cancel();
    }

    @Operation
    public void run() {
        result = base.run();
    }

    @Operation
    public void cancelLast() {
        last.cancel();
    }

    @Override
    void validate() {
        assertEquals(RunResult.NOTHING_PENDING, result);
    }
}
