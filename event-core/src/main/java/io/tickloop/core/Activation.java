package io.tickloop.core;

/**
 * Holds the place of an activation from another thread among that thread's tasks. The event cannot do that itself, since
 * an earlier add may have put it in the inbox ahead of them.
 */
final class Activation extends Command {
    private final CoreEvent event;

    Activation(CoreEvent event) {
        this.event = event;
    }

    @Override
    void apply() {
        Details details = event.details();
        if (!equals(details.activation)) {
            return; // Cancelled and activated again since, so a later one holds the place.
        }
        details.activation = null;
        details.loop.index.placeActivation(event);
    }
}
