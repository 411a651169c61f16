package io.tickloop.bench;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/** Finds what a user means by a name, in any case and with any spaces. */
final class Names {
    private Names() {}

    /**
     * Resolves a list with commas. A name that is not known as it is stands for all that begin with it and a hyphen, as
     * {@code lateness} does for {@code lateness-1ms}. An empty list stands for all.
     */
    static Set<String> select(String kind, String typed, List<String> known) {
        Set<String> selected = new LinkedHashSet<>();
        for (String name : typed.split(",", -1)) {
            if (!name.isBlank()) {
                selected.addAll(matches(kind, name, known));
            }
        }
        return selected.isEmpty() ? new LinkedHashSet<>(known) : selected;
    }

    static <T> T one(String kind, String typed, List<T> known, Function<T, String> nameOf) {
        List<String> names = known.stream().map(nameOf).toList();
        List<String> matches = matches(kind, typed, names);
        if (matches.size() > 1) {
            throw new UsageException("Name one " + kind + " of " + String.join(", ", matches));
        }
        return known.get(names.indexOf(matches.getFirst()));
    }

    private static List<String> matches(String kind, String typed, List<String> known) {
        String name = typed.strip().toLowerCase(Locale.ROOT).replaceAll("[\\s_-]+", "-");
        List<String> matches = known.contains(name)
                ? List.of(name)
                : known.stream()
                        .filter(candidate -> candidate.startsWith(name + "-"))
                        .toList();
        if (matches.isEmpty()) {
            throw new UsageException(
                    "There is no " + kind + " \"" + typed.strip() + "\". Choose from: " + String.join(", ", known));
        }
        return matches;
    }
}
