package io.tickloop.stress.models;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jetbrains.lincheck.datastructures.Operation;

/**
 * Two threads submit the same task just as the base closes. It runs once for each that is not refused. Each submits a
 * task of its own first, and the order shows whose turn the shared one has run in.
 */
public class SameTaskModel extends Model {
    private static final String SHARED = "shared";

    private final List<String> trace = new ArrayList<>();
    private final Runnable shared = this::noteShared;

    private volatile Executor executor = base;
    private volatile boolean firstAccepted;
    private volatile boolean secondAccepted;
    private boolean secondDone;

    public SameTaskModel() {}

    private void noteShared() {
        trace.add(SHARED);
    }

    /** Sets a scenario up so that it submits to an executor of the base. */
    @Operation
    public void throughExecutor() {
        executor = base.asScheduledExecutor();
    }

    /** Sets a scenario up with a task that holds the close up until the second thread is done. That saves a switch. */
    @Operation
    public void holdUpClose() {
        base.execute(this::awaitSecond);
    }

    private synchronized void awaitSecond() {
        try {
            while (!secondDone) {
                wait();
            }
        } catch (InterruptedException e) {
            throw new AssertionError("Nobody interrupts the close", e);
        }
    }

    @Operation
    public void close() {
        base.close();
    }

    @Operation
    public void first() {
        firstAccepted = submit("first");
    }

    @Operation
    public void second() {
        secondAccepted = submit("second");
        synchronized (this) {
            secondDone = true;
            notifyAll();
        }
    }

    private boolean submit(String name) {
        try {
            OneStep.run(() -> base.execute(() -> trace.add(name)));
            executor.execute(shared);
            return true;
        } catch (RejectedExecutionException refusal) {
            return false;
        }
    }

    @Override
    void validate() {
        int accepted = (firstAccepted ? 1 : 0) + (secondAccepted ? 1 : 0);
        assertEquals(accepted, Collections.frequency(trace, SHARED), "runs");
        assertTrue(!firstAccepted || trace.indexOf("first") < trace.lastIndexOf(SHARED), "it ran for the second");
        assertTrue(!secondAccepted || trace.indexOf("second") < trace.lastIndexOf(SHARED), "it ran for the first");
    }
}
