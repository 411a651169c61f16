package io.tickloop.core;

import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A manual activation from another thread, in the lane of tasks, where it keeps its order with those of its thread. The
 * event cannot travel itself, since it may be cancelled and activated again meanwhile, and then has to go to the back.
 */
final class Activation {
    private static final AtomicReferenceFieldUpdater<Options, @Nullable Activation> LATEST =
            AtomicReferenceFieldUpdater.newUpdater(Options.class, Activation.class, "activation");

    final CoreEvent event;

    private volatile boolean begun;

    Activation(CoreEvent event) {
        this.event = event;
    }

    /**
     * Activates the event, once. That comes after the offer, which may fail. So the loop may get here first, and then
     * does it in the caller's place.
     */
    void begin() {
        if (!begun) {
            synchronized (event.ownOptions()) {
                if (!begun) {
                    event.options.activation = this; // Before the flag, or the loop would run it from an old place.
                    event.set(Word.MANUAL);
                    begun = true;
                }
            }
        }
    }

    /** Whether the event has run or been cancelled since, or a later activation holds its place. */
    @SuppressWarnings("ReferenceEquality")
    boolean isStale() {
        begin();
        Activation latest = event.options.activation;
        boolean replaced = latest == null ? event.options.manualPlace != Options.NO_PLACE : latest != this;
        return replaced || !Word.has(event.word(), Word.MANUAL);
    }

    /** Called as it leaves the lane. */
    void end() {
        LATEST.compareAndSet(event.options, this, null);
    }
}
