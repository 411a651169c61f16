package io.tickloop.bench;

import io.tickloop.bench.measure.Rounds;
import io.tickloop.bench.plan.Row;
import io.tickloop.bench.plan.Scale;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A command line: plain words, and options of the form {@code --name} or {@code --name=value}. */
record Options(List<String> words, Map<String, String> values) {
    static Options parse(List<String> arguments, List<String> known) {
        List<String> words = new ArrayList<>();
        Map<String, String> values = new HashMap<>();
        for (String argument : arguments) {
            String[] parts = argument.split("=", 2);
            if (!argument.startsWith("-")) {
                words.add(argument);
            } else if (known.contains(parts[0])) {
                values.put(parts[0], parts.length == 2 ? parts[1] : "");
            } else {
                throw new UsageException(
                        "There is no option " + parts[0] + ". Choose from: " + String.join(", ", known));
            }
        }
        return new Options(words, values);
    }

    boolean has(String option) {
        return values.containsKey(option);
    }

    String text(String option) {
        return values.getOrDefault(option, "");
    }

    Scale scale() {
        return has("--brief") ? Scale.BRIEF : Scale.FULL;
    }

    int processes() {
        return number("--processes", 3);
    }

    Rounds rounds(Row row) {
        Rounds usual = scale() == Scale.BRIEF ? Rounds.FIRST : row.rounds();
        return usual.atLeast(number("--rounds", usual.least()));
    }

    /** Maven passes an option that was not set as an empty one. */
    private int number(String option, int usual) {
        String count = text(option).strip();
        if (!count.isEmpty() && !count.matches("[1-9][0-9]{0,5}")) {
            throw new UsageException(option + " takes a number from 1 to 999999, as in " + option + "=7");
        }
        return count.isEmpty() ? usual : Integer.parseInt(count);
    }

    /** The module's build directory. */
    static Path target() {
        return Path.of(System.getProperty("bench.target", "target"));
    }
}
