package io.tickloop.core.watchers;

import io.tickloop.core.engine.CoreEvent;
import io.tickloop.core.engine.Engine;
import io.tickloop.core.engine.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The signal events of all bases. A process has one handler for each signal, so ours is installed with a signal's first
 * subscriber, and the earlier one is put back after its last. It is guarded by its class's monitor.
 */
public final class Signals {
    private record Subscription(Object earlierHandler, Set<SignalEvent> events) {}

    private static final Map<Integer, Subscription> BY_NUMBER = new HashMap<>();

    private Signals() {}

    static synchronized void subscribe(SignalEvent event) {
        ProcessSignal signal = event.signal;
        Subscription subscription = BY_NUMBER.computeIfAbsent(
                signal.number(),
                number -> new Subscription(signal.install(() -> raise(number)), new LinkedHashSet<>()));
        subscription.events.add(event);
    }

    /** Subscribes the event if it is added, and otherwise ends its subscription. */
    static synchronized void syncRegistration(SignalEvent event) {
        if (event.isAdded()) {
            subscribe(event);
            return;
        }
        Subscription subscription = BY_NUMBER.get(event.signal.number());
        if (subscription != null && subscription.events.remove(event) && subscription.events.isEmpty()) {
            BY_NUMBER.remove(event.signal.number());
            event.signal.restore(subscription.earlierHandler);
        }
    }

    /** The signal events of one base. */
    public static Source sourceOf(Engine engine) {
        return new Source() {
            @Override
            public void forEach(Consumer<CoreEvent> action) {
                of(engine).forEach(action);
            }

            @Override
            public void close() {
                of(engine).forEach(Signals::syncRegistration);
            }
        };
    }

    private static synchronized List<SignalEvent> of(Engine engine) {
        List<SignalEvent> events = new ArrayList<>();
        BY_NUMBER.values().forEach(subscription -> events.addAll(subscription.events));
        events.removeIf(event -> !event.details().engine.equals(engine));
        return events;
    }

    private static synchronized void raise(int number) {
        Subscription subscription = BY_NUMBER.get(number);
        if (subscription != null) {
            subscription.events.forEach(SignalEvent::raise);
        }
    }
}
