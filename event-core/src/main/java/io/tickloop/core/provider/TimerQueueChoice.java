package io.tickloop.core.provider;

import io.tickloop.core.support.Text;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.spi.TimerQueueProvider;
import io.tickloop.spi.TimerQueueWrapper;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The kind of timer queue that was asked for, or else the best, inside the best wrapper. It gives new queues. */
public final class TimerQueueChoice implements Supplier<TimerQueue<TimerNode>> {
    private static final String PROPERTY = "tickloop.timerQueue";

    private final TimerQueueProvider provider;
    private final List<TimerQueueWrapper> wrappers =
            Services.load(TimerQueueWrapper.class).loaded();

    private TimerQueueChoice(TimerQueueProvider provider) {
        this.provider = provider;
    }

    /** Chooses by the name or, without one, by the system property or the rank. */
    public static TimerQueueChoice of(@Nullable String name) {
        Services<TimerQueueProvider> found = Services.load(TimerQueueProvider.class);
        String typed = name != null ? name : System.getProperty(PROPERTY, "");
        if (name != null || !typed.isBlank()) {
            return new TimerQueueChoice(byName(typed, found));
        }
        if (found.loaded().isEmpty()) {
            throw refusal("No timer queue is available", found, " Add io.tickloop:timer-heap.");
        }
        return new TimerQueueChoice(found.loaded().get(0));
    }

    private static TimerQueueProvider byName(String typed, Services<TimerQueueProvider> found) {
        String name = Text.normalise(typed);
        for (TimerQueueProvider provider : found.loaded()) {
            if (Text.normalise(provider.name()).equals(name)) {
                return provider;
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

    public String name() {
        return provider.name();
    }

    @Override
    public TimerQueue<TimerNode> get() {
        return wrappers.isEmpty() ? provider.create() : wrappers.get(0).wrap(provider.create());
    }

    private static IllegalStateException refusal(String problem, Services<?> found, String remedy) {
        return new IllegalStateException(
                problem + (found.unloadable().isEmpty() ? "" : " " + found.unloadable()) + "." + remedy);
    }
}
