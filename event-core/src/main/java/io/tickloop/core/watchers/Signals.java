package io.tickloop.core.watchers;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * The signal events of all bases. A process has one handler for each signal, so ours is installed with a signal's first
 * subscriber, and the earlier one is put back after its last. It is guarded by its class's monitor.
 */
final class Signals {
    private record Subscription(Object earlierHandler, Set<SignalEvent> events) {}

    private static final Map<Integer, Subscription> BY_NUMBER = new HashMap<>();

    private Signals() {}

    /** Does nothing if the event is subscribed already. */
    static synchronized void subscribe(SignalEvent event) {
        ProcessSignal signal = event.signal;
        Subscription subscription = BY_NUMBER.computeIfAbsent(
                signal.number(),
                number -> new Subscription(signal.install(() -> raise(number)), new LinkedHashSet<>()));
        subscription.events.add(event);
    }

    /** Does nothing if the event is not subscribed. If it runs out of memory, it is called again. */
    static synchronized void unsubscribe(SignalEvent event) {
        Subscription subscription = BY_NUMBER.get(event.signal.number());
        if (subscription != null && subscription.events.remove(event) && subscription.events.isEmpty()) {
            BY_NUMBER.remove(event.signal.number());
            event.signal.restore(subscription.earlierHandler);
        }
    }

    private static synchronized void raise(int number) {
        Subscription subscription = BY_NUMBER.get(number);
        if (subscription != null) {
            subscription.events.forEach(SignalEvent::raise);
        }
    }
}
