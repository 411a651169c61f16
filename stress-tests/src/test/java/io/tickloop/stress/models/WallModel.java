package io.tickloop.stress.models;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.tickloop.Watcher;
import java.util.concurrent.atomic.AtomicInteger;
import org.jetbrains.lincheck.datastructures.Operation;

/** A wall-clock timer whose schedule has no times ends by itself, and that takes no activation with it. */
public class WallModel extends Model {
    private final AtomicInteger runs = new AtomicInteger();
    private final Watcher timer = base.newWallTimer(after -> null, (event, ready) -> runs.incrementAndGet());

    public WallModel() {}

    @Operation
    public void turn() {
        base.runNonBlocking();
    }

    @Operation
    public void add() {
        timer.add();
    }

    @Operation
    public void activate() {
        timer.activate();
    }

    @Override
    void validate() {
        runOut();
        assertEquals(1, runs.get());
        assertFalse(timer.isPending());
    }
}
