package io.tickloop.core.event;

/**
 * A manual activation on its way to the run queue, in order with the tasks of the thread that made it. The event cannot
 * travel itself, since it may be cancelled and activated again meanwhile, and then has to go to the back.
 */
public final class Activation {
    public final CoreEvent event;

    /** Whether the event had no reason to run, so that any place it still has is left over from before a cancel. */
    private final boolean replacesPlaces;

    public Activation(CoreEvent event) {
        this.event = event;
        this.replacesPlaces = !StateWord.has(event.word(), StateWord.REASONS);
    }

    /** Activates the event. The caller has made sure of a way to the loop. */
    public void begin() {
        event.details().activation = this; // Before the flag, so that the loop does not run it from an old place.
        event.set(StateWord.MANUAL);
    }

    /** Whether the loop has come to an old place of an event whose new activation is still on its way. */
    public static boolean isAwaitedBy(CoreEvent event, long word) {
        if ((word & StateWord.REASONS) != StateWord.MANUAL) {
            return false;
        }
        Activation latest = event.details().activation;
        return latest != null && latest.replacesPlaces;
    }
}
