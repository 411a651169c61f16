package io.tickloop.stress.models;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.tickloop.Event;
import io.tickloop.Ready;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jetbrains.lincheck.datastructures.Operation;

/** A timer is due and filed. Each add ends in one way: it runs, or a cancel or a later add returns true. */
public class StateWordModel extends Model {
    private final AtomicInteger unsettledAdds = new AtomicInteger();
    private final Event timer = base.newTimer(this::fire);

    private volatile long earliest;
    private volatile boolean firedEarly;

    public StateWordModel() {
        add(1);
        base.runNonBlocking();
        backend.advance(SECOND);
    }

    private void fire(Event event, Ready ready) {
        unsettledAdds.decrementAndGet();
        if (backend.nanoTime() < earliest) {
            firedEarly = true;
        }
    }

    private boolean add(long seconds) {
        boolean replaced = timer.add(seconds, TimeUnit.SECONDS);
        unsettledAdds.addAndGet(replaced ? 0 : 1);
        return replaced;
    }

    @Operation
    public void turn() {
        base.runNonBlocking();
    }

    @Operation
    public void cancel() {
        unsettledAdds.addAndGet(timer.cancel() ? -1 : 0);
    }

    @Operation
    public void bringForward() {
        unsettledAdds.addAndGet(timer.addAt(0) ? 0 : 1);
    }

    /** Only for scenarios in which no other add follows. */
    @Operation
    public void postpone() {
        if (add(5)) {
            earliest = backend.nanoTime() + 5 * SECOND;
        }
    }

    @Override
    void validate() {
        runOut();
        assertEquals(0, unsettledAdds.get(), "adds that have not ended, less those that have ended twice");
        assertFalse(firedEarly, "it fired for a deadline that had been replaced");
        assertFalse(timer.isPending());
        assertEquals(0, base.statistics().pendingTimers());
    }
}
