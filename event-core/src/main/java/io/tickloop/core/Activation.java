package io.tickloop.core;

import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jctools.queues.MessagePassingQueue;
import org.jspecify.annotations.Nullable;

/**
 * A manual activation from another thread, in the lane of tasks, where it keeps its order with those of its thread. The
 * event cannot travel itself, since it may be cancelled and activated again meanwhile, and then has to go to the back.
 */
final class Activation implements MessagePassingQueue.Supplier<Object> {
    private static final AtomicReferenceFieldUpdater<Options, @Nullable Activation> LATEST =
            AtomicReferenceFieldUpdater.newUpdater(Options.class, Activation.class, "activation");

    final CoreEvent event;

    Activation(CoreEvent event) {
        this.event = event;
    }

    /**
     * Activates the event. The lane calls it once the slot is claimed, when the offer can no longer fail. Other
     * producers may be spinning for that slot, so the monitor of the event's options has been taken before.
     */
    @Override
    public Object get() {
        event.options.activation = this; // Before the flag, or the loop would run it from an old place.
        event.set(Word.MANUAL);
        return this;
    }

    /** Whether the event has run or been cancelled since, or a later activation holds its place. */
    @SuppressWarnings("ReferenceEquality")
    boolean isStale() {
        Activation latest = event.options.activation;
        boolean replaced = latest == null ? event.options.manualPlace != Options.NO_PLACE : latest != this;
        return replaced || !Word.has(event.word(), Word.MANUAL);
    }

    /** Called as it leaves the lane. */
    void end() {
        LATEST.compareAndSet(event.options, this, null);
    }
}
