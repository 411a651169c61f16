package io.tickloop.stress.models;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.Event;
import io.tickloop.RunResult;
import io.tickloop.core.Lanes;
import java.util.concurrent.TimeUnit;
import org.jetbrains.lincheck.datastructures.Operation;

/** The loop goes to sleep for an hour just as another thread gives it something that ends its run. */
public class WakeUpModel extends Model {
    private final Event stop = base.newTimer((event, ready) -> base.exit());

    private volatile RunResult result;

    public WakeUpModel() {
        base.execute(() -> stop.add(1, TimeUnit.HOURS)); // On the loop, which leaves the timers' lanes unused.
        base.runNonBlocking();
    }

    @Operation
    public void run() {
        result = base.runUntilStopped();
    }

    /** The same, after a first turn that takes in a full lane. */
    @Operation
    public void catchUpAndRun() {
        OneStep.run(() -> result = base.runNonBlocking());
        if (result != RunResult.EXITED) {
            run();
        }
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
    public void schedule() {
        base.schedule(0, TimeUnit.SECONDS, base::exit);
    }

    /** Sets a scenario up so that one thread's hole can be in front of another's timer. */
    @Operation
    public void shareOneLane() {
        Lanes.shareOneForTimers(base);
    }

    /** A timer that need not wake the loop. */
    @Operation
    public void scheduleFar() {
        base.schedule(2, TimeUnit.HOURS, () -> {});
    }

    /** For the first thread of the scenario, since the set-up runs on that one. */
    @Operation
    public void fillTimerLane() {
        fillLane(this::scheduleFar);
    }

    @Operation
    public void fillTaskLane() {
        fillLane(() -> base.execute(() -> {}));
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
