package io.tickloop.core;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The signal events of one base that are subscribed to the process's signals. It is thread-safe. */
final class SignalSource {
    private final List<SignalEvent> subscribed = new ArrayList<>();

    synchronized void subscribe(SignalEvent event) {
        if (!subscribed.contains(event)) {
            subscribed.add(event); // First, so that the close finds it whatever fails next.
        }
        event.signal.subscribe(event);
    }

    /** Subscribes the event if it is added, and otherwise ends its subscription. */
    synchronized void sync(SignalEvent event) {
        if (event.isAdded()) {
            subscribe(event);
        } else if (subscribed.contains(event)) {
            event.signal.unsubscribe(event);
            subscribed.remove(event);
        }
    }

    synchronized void forEach(Consumer<Object> action) {
        subscribed.forEach(action);
    }

    synchronized void close() {
        for (int i = subscribed.size() - 1; i >= 0; i--) {
            SignalEvent event = subscribed.get(i);
            event.signal.unsubscribe(event);
            subscribed.remove(i);
        }
    }
}
