package io.tickloop.stress.models;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.tickloop.Event;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jetbrains.lincheck.datastructures.Operation;

/**
 * One timer is changed by several threads. Each add ends in one way: it runs, or a cancel or a later add returns true.
 */
public class StateWordModel extends Model {
    private final AtomicInteger unsettledAdds = new AtomicInteger();

    private volatile Event timer;
    private volatile long earliest;
    private volatile boolean firedEarly;

    public StateWordModel() {}

    /** Sets a scenario up with a timer that is filed and due. */
    @Operation
    public void due() {
        timer = base.newTimer((event, ready) -> fire());
        add(1);
        base.runNonBlocking();
        backend.advance(SECOND);
    }

    /** Sets a scenario up with a new timer that is on its first way to the loop. */
    @Operation
    public void unseen() {
        timer = base.schedule(1, TimeUnit.SECONDS, this::fire);
        unsettledAdds.incrementAndGet();
    }

    private void fire() {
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
        base.runNonBlocking();
        assertEquals(timer.isPending() ? 1 : 0, base.statistics().pendingTimers(), "timers that the loop holds");
        assertFalse(timer.isPending() && timer.remaining().isZero(), "it is due, and has not run");
        runOut();
        assertEquals(0, unsettledAdds.get(), "adds that have not ended, less those that have ended twice");
        assertFalse(firedEarly, "it fired for a deadline that had been replaced");
        assertFalse(timer.isPending());
        assertEquals(0, base.statistics().pendingTimers());
    }
}
