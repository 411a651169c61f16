package io.tickloop.core.watchers;

import io.tickloop.Event;
import io.tickloop.core.dispatch.EventIndex;
import io.tickloop.core.support.Reasons;
import io.tickloop.core.support.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The signal events of one base that are subscribed to the process's {@link Signals}. It is thread-safe. */
public final class SignalSource implements Source {
    private final List<SignalEvent> subscribed = new ArrayList<>();
    private final EventIndex index;

    public SignalSource(EventIndex index) {
        this.index = index;
    }

    /** Lets an event run for its signal. Only the loop's thread may call it. */
    void trigger(SignalEvent event) {
        index.trigger(event, Reasons.SIGNAL);
    }

    synchronized void subscribe(SignalEvent event) {
        if (!subscribed.contains(event)) {
            subscribed.add(event); // First, so that the close finds it whatever fails next.
        }
        event.signal.shared.subscribe(event);
    }

    /** Subscribes the event if it is added, and otherwise ends its subscription. */
    synchronized void sync(SignalEvent event) {
        if (event.isAdded()) {
            subscribe(event);
        } else if (subscribed.contains(event)) {
            event.signal.shared.unsubscribe(event);
            subscribed.remove(event);
        }
    }

    @Override
    public synchronized void forEach(Consumer<Event> action) {
        subscribed.forEach(action);
    }

    /** It works with a full heap. */
    @Override
    public synchronized void close() {
        while (!subscribed.isEmpty()) {
            SignalEvent event = subscribed.remove(subscribed.size() - 1);
            try {
                event.signal.shared.unsubscribe(event);
            } catch (OutOfMemoryError ignored) {
                // Our handler stays, and passes signals on to the earlier one.
            }
        }
    }
}
