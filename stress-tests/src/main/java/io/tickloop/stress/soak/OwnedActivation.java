package io.tickloop.stress.soak;

import io.tickloop.Event;
import io.tickloop.EventBase;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * An event that one producer activates and cancels, and never adds.
 *
 * <p>An activation of an idle event is owed exactly one run. One of a pending event either joins that run or, if the
 * loop claims it first, gets its own. So the runs lie between two counts, and the last must follow the last activation.
 */
final class OwnedActivation {
    private final Audit audit;
    private final Event event;

    // Written by the loop.
    private volatile long runs;
    private volatile long activationsSeen;

    // Written by the producer.
    private volatile long activations;
    private volatile @Nullable Thread waiter;
    private long fewestRuns;
    private long mostRuns;
    private boolean cancelled;

    OwnedActivation(EventBase base, Audit audit, int priority) {
        this.audit = audit;
        this.event = base.newTimer((self, ready) -> run()).priority(priority);
    }

    private void run() {
        long before = runs;
        activationsSeen = activations;
        runs = before + 1;
        LockSupport.unpark(waiter);
    }

    void activate() {
        long before = activations;
        activations = before + 1;
        fewestRuns += event.isPending() ? 0 : 1;
        mostRuns++;
        cancelled = false;
        audit.activations.increment();
        event.activate();
    }

    void cancel() {
        if (event.cancel()) {
            fewestRuns--;
            mostRuns--;
            cancelled = true;
        }
    }

    /** Lets the last activation run, and checks the runs. */
    void settle() throws InterruptedException {
        waiter = Thread.currentThread();
        Audit.await(() -> !event.isPending(), "Lost: an activation has had no callback");
        waiter = null;
        if (event.cancelAndWait()) {
            throw new AssertionError("An event is pending again although nobody has activated it");
        }
        if (runs < fewestRuns || runs > mostRuns) {
            throw new AssertionError("Lost or doubled: %d runs for activations that were owed from %d to %d"
                    .formatted(runs, fewestRuns, mostRuns));
        }
        if (!cancelled && activationsSeen != activations) {
            throw new AssertionError("Lost: no run has followed the last activation");
        }
        fewestRuns = runs;
        mostRuns = runs;
    }
}
