package io.tickloop.core.provider;

import io.tickloop.core.support.Text;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.spi.TimerQueueProvider;
import io.tickloop.spi.TimerQueueWrapper;
import java.util.List;
import java.util.function.Supplier;

/** Finds the kind of timer queue that was asked for, or else the best, inside the best wrapper. */
public final class TimerQueueChoice {
    private static final String PROPERTY = "tickloop.timerQueue";

    private TimerQueueChoice() {}

    public static Supplier<TimerQueue<TimerNode>> byProperty() {
        String name = System.getProperty(PROPERTY, "");
        if (!name.isBlank()) {
            return byName(name);
        }
        Services<TimerQueueProvider> found = load();
        if (found.loaded().isEmpty()) {
            throw refusal("No timer queue is available", found, " Add io.tickloop:timer-heap.");
        }
        return wrapped(found.loaded().get(0));
    }

    public static Supplier<TimerQueue<TimerNode>> byName(String typed) {
        String name = Text.normalise(typed);
        Services<TimerQueueProvider> found = load();
        for (TimerQueueProvider provider : found.loaded()) {
            if (Text.normalise(provider.name()).equals(name)) {
                return wrapped(provider);
            }
        }
        List<String> names =
                found.loaded().stream().map(TimerQueueProvider::name).toList();
        String remedy =
                switch (name) {
                    case "heap", "wheel" -> " Add io.tickloop:timer-" + name + ".";
                    case "common" -> " If timer-common is present it goes around any of them, without being named.";
                    default -> "";
                };
        throw refusal("There is no timer queue " + Text.quote(typed) + " among " + names, found, remedy);
    }

    private static Services<TimerQueueProvider> load() {
        return Services.load(TimerQueueProvider.class, TimerQueueProvider::rank);
    }

    private static Supplier<TimerQueue<TimerNode>> wrapped(TimerQueueProvider provider) {
        List<TimerQueueWrapper> wrappers =
                Services.load(TimerQueueWrapper.class, TimerQueueWrapper::rank).loaded();
        return wrappers.isEmpty() ? provider::create : () -> wrappers.get(0).wrap(provider.create());
    }

    private static IllegalStateException refusal(String problem, Services<?> found, String remedy) {
        return new IllegalStateException(
                problem + (found.unloadable().isEmpty() ? "" : " " + found.unloadable()) + "." + remedy);
    }
}
