package io.tickloop.stress.models;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.Event;
import io.tickloop.RunResult;
import java.util.concurrent.TimeUnit;
import org.jetbrains.lincheck.datastructures.Operation;

/** The loop goes to sleep for an hour just as another thread gives it something that ends its run. */
public class WakeUpModel extends Model {
    private final Event stop = base.newTimer((event, ready) -> base.exit());

    private volatile RunResult result;

    public WakeUpModel() {
        stop.add(1, TimeUnit.HOURS);
        base.runNonBlocking();
    }

    @Operation
    public void run() {
        result = base.runUntilStopped();
    }

    @Operation
    public void execute() {
        base.execute(base::exit);
    }

    @Operation
    public void add() {
        stop.add(0, TimeUnit.SECONDS);
    }

    @Operation
    public void activate() {
        stop.activate();
    }

    @Operation
    public void exit() {
        base.exit();
    }

    @Override
    void validate() {
        assertEquals(RunResult.EXITED, result);
    }
}
