package io.tickloop.core.engine;

import java.util.function.Consumer;

/**
 * Holds the place of an activation from another thread among that thread's tasks. The event cannot do that itself,
 * since an earlier add may have put it in the inbox ahead of them.
 */
final class Activation extends Command {
    private final CoreEvent event;

    private Activation(CoreEvent event) {
        this.event = event;
    }

    /**
     * Activates the event, and sends it on its way to a place. One that already waits to run keeps its place, and needs
     * no more.
     */
    static void begin(CoreEvent event, Consumer<Activation> way) {
        Details details = event.ownDetails();
        var activation = new Activation(event);
        boolean wasInactive = !StateWord.has(event.word(), StateWord.REASONS);
        if (wasInactive) {
            details.activation = activation; // Before the flag, so that the loop does not run it from an old place.
        }
        if (!StateWord.has(event.set(StateWord.MANUAL), StateWord.REASONS) || wasInactive) {
            way.accept(activation);
        }
    }

    /** Whether it has the priority of tasks, and so has to keep its order with them. */
    boolean isAmongTasks() {
        return event.details().priority == event.details().engine.defaultPriority();
    }

    @Override
    public void apply() {
        Details details = event.details();
        Activation latest = details.activation;
        if (equals(latest)) {
            details.activation = null;
            if ((event.word() & StateWord.REASONS) == StateWord.MANUAL) {
                details.engine
                        .loopSide()
                        .active()
                        .remove(event); // Any place that it still has is left over from before a cancel.
            }
        } else if (latest != null) {
            return; // Cancelled and activated again since, so that one holds the place.
        }
        if (StateWord.has(event.word(), StateWord.REASONS)) {
            details.engine.loopSide().index().activated(event);
        }
    }
}
