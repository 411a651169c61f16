package io.tickloop.core.provider;

import io.tickloop.BackendInfo;
import io.tickloop.Feature;
import io.tickloop.core.support.Text;
import io.tickloop.spi.BackendProvider;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Opens the best backend that fits, and keeps the reason for each one that it passes over. A choice that succeeds uses
 * no lambda, since a program's first takes longer to link than all the rest of opening a base.
 */
public final class BackendChoice {
    private static final String PROPERTY = "tickloop.backend";
    private static final Set<String> OURS = Set.of("epoll", "nio", "poll");

    private final Set<Feature> required;
    private final List<String> passedOver = new ArrayList<>();
    private final List<Throwable> failures = new ArrayList<>();

    private BackendChoice(Set<Feature> required) {
        this.required = required;
    }

    /** Chooses by the name or, without one, by the system property or the rank. */
    public static OpenBackend of(@Nullable String asked, Set<Feature> required) {
        if (asked != null) {
            return byName(asked, "asked for by name", required);
        }
        String name = System.getProperty(PROPERTY, "");
        return name.isBlank() ? best(required) : byName(name, "asked for by -D" + PROPERTY, required);
    }

    private static OpenBackend best(Set<Feature> required) {
        Services<BackendProvider> found = load();
        var choice = new BackendChoice(required);
        choice.noteUnloadable(found);
        String fitting = required.isEmpty() ? "" : " with " + required;
        String remedy = required.isEmpty() ? "backend-nio" : "backend-epoll";
        OpenBackend opened = choice.firstToOpen(found.loaded(), "the highest rank" + fitting + " that opens");
        if (opened == null) {
            throw choice.refusal("No backend" + fitting + " is available", found, remedy);
        }
        return opened;
    }

    private static OpenBackend byName(String typed, String why, Set<Feature> required) {
        String name = Text.normalise(typed);
        Services<BackendProvider> found = load();
        var choice = new BackendChoice(required);
        List<BackendProvider> named = new ArrayList<>();
        for (BackendProvider provider : found.loaded()) {
            if (Text.normalise(provider.name()).equals(name)) {
                named.add(provider);
            }
        }
        if (named.isEmpty()) {
            choice.noteUnloadable(found);
            List<String> names =
                    found.loaded().stream().map(BackendProvider::name).toList();
            String problem = "There is no backend " + Text.quote(typed) + " among " + names;
            if (!OURS.contains(name)) {
                throw choice.refusal(
                        problem, " Tickloop's own are epoll, nio and poll, each in io.tickloop:backend-NAME.");
            }
            throw choice.refusal(problem, found, "backend-" + name);
        }
        return choice.theOne(named, name, why);
    }

    public static OpenBackend given(BackendProvider provider, Set<Feature> required) {
        return new BackendChoice(required).theOne(List.of(provider), provider.name(), "given to the builder");
    }

    public static List<BackendInfo> list() {
        Services<BackendProvider> found = load();
        return Stream.concat(
                        found.loaded().stream()
                                .map(provider -> new BackendInfo(
                                        provider.name(), Set.copyOf(provider.features()), whyUnavailable(provider))),
                        found.unloadable().entrySet().stream()
                                .map(entry -> new BackendInfo(entry.getKey(), Set.of(), Optional.of(entry.getValue()))))
                .toList();
    }

    private static Services<BackendProvider> load() {
        return Services.load(BackendProvider.class);
    }

    private static Optional<String> whyUnavailable(BackendProvider provider) {
        try {
            return provider.whyUnavailable();
        } catch (RuntimeException | LinkageError e) {
            return Optional.of("its check failed: " + e);
        }
    }

    private void noteUnloadable(Services<BackendProvider> found) {
        for (Map.Entry<String, String> entry : found.unloadable().entrySet()) {
            passedOver.add(entry.getKey() + ": " + entry.getValue());
        }
    }

    private OpenBackend theOne(List<BackendProvider> providers, String name, String why) {
        OpenBackend opened = firstToOpen(providers, why);
        if (opened == null) {
            throw refusal("Cannot use the backend " + Text.quote(name), "");
        }
        return opened;
    }

    private @Nullable OpenBackend firstToOpen(List<BackendProvider> providers, String why) {
        for (BackendProvider provider : providers) {
            Optional<String> obstacle = whyUnavailable(provider);
            obstacle = obstacle.isPresent() ? obstacle : missingFeatures(provider);
            if (obstacle.isPresent()) {
                passedOver.add(provider.name() + ": " + obstacle.get());
                continue;
            }
            String reason = passedOver.isEmpty() ? why : why + "; passed over " + String.join("; ", passedOver);
            Set<Feature> features = Set.copyOf(provider.features());
            boolean timersOnly = provider.isTimersOnly();
            try {
                return new OpenBackend(provider.open(), provider.name(), features, timersOnly, reason);
            } catch (IOException | RuntimeException | LinkageError e) {
                passedOver.add(provider.name() + ": it failed to open: " + e);
                failures.add(e);
            }
        }
        return null;
    }

    private Optional<String> missingFeatures(BackendProvider provider) {
        List<Feature> missing = new ArrayList<>(required);
        missing.removeAll(provider.features());
        return missing.isEmpty() ? Optional.empty() : Optional.of("it lacks " + missing);
    }

    /** Names the artifact to add, unless it is there already and merely does not work. */
    private IllegalStateException refusal(String problem, Services<BackendProvider> found, String artifact) {
        String name = artifact.replace("backend-", "");
        boolean present =
                found.loaded().stream().anyMatch(provider -> provider.name().equals(name))
                        || found.unloadable().keySet().stream().anyMatch(type -> type.contains("." + name + "."));
        return refusal(problem, present ? "" : " Add io.tickloop:" + artifact + ".");
    }

    private IllegalStateException refusal(String problem, String remedy) {
        String reasons = passedOver.isEmpty() ? "" : " (" + String.join("; ", passedOver) + ")";
        var refusal = new IllegalStateException(
                problem + reasons + "." + remedy, failures.isEmpty() ? null : failures.get(0));
        failures.stream().skip(1).forEach(refusal::addSuppressed);
        return refusal;
    }
}
