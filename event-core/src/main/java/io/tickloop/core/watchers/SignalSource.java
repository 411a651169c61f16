package io.tickloop.core.watchers;

import io.tickloop.Event;
import io.tickloop.core.support.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The signal events of one base that are subscribed to the process's {@link Signals}. It is thread-safe. */
public final class SignalSource implements Source {
    private final List<SignalEvent> subscribed = new ArrayList<>();

    synchronized void subscribe(SignalEvent event) {
        if (!subscribed.contains(event)) {
            subscribed.add(event); // First, so that the close finds it whatever fails next.
        }
        Signals.subscribe(event);
    }

    /** Subscribes the event if it is added, and otherwise ends its subscription. */
    synchronized void sync(SignalEvent event) {
        if (event.isAdded()) {
            subscribe(event);
        } else if (subscribed.contains(event)) {
            Signals.unsubscribe(event);
            subscribed.remove(event);
        }
    }

    @Override
    public synchronized void forEach(Consumer<Event> action) {
        subscribed.forEach(action);
    }

    /** No event of a closed base is added. */
    @Override
    public synchronized void close() {
        while (!subscribed.isEmpty()) {
            sync(subscribed.get(0));
        }
    }
}
