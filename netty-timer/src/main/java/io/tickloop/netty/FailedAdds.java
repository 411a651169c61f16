package io.tickloop.netty;

import io.tickloop.Event;
import io.tickloop.EventBase;
import org.jspecify.annotations.Nullable;

/**
 * The timeouts whose add has thrown, and which are still counted. An add that has overflowed the stack may have none
 * left to undo itself, so the next call that has enough does it. It is thread-safe.
 */
final class FailedAdds {
    /** The list changes under this object's monitor. */
    volatile @Nullable LoopTimeout newest;

    /** Never added. Its cancel only throws if the stack is short, and asks for more than an undo needs. */
    private final Event stackCheck;

    FailedAdds(EventBase base) {
        stackCheck = base.newTimer((event, ready) -> {});
    }

    /** Undoes them all, or throws {@link StackOverflowError} and changes nothing. */
    void undo() {
        if (newest != null) {
            stackCheck.cancel();
            undoAll();
        }
    }

    private synchronized void undoAll() {
        for (LoopTimeout timeout = newest; timeout != null; timeout = timeout.olderFailed) {
            timeout.undoAdd();
        }
        newest = null;
    }
}
