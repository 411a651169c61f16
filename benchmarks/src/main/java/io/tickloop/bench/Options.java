package io.tickloop.bench;

import io.tickloop.bench.measure.Rounds;
import io.tickloop.bench.plan.Conditions;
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

    Rounds rounds(Conditions conditions) {
        Rounds usual = atScale(conditions).rounds();
        if (!has("--rounds")) {
            return usual;
        }
        String count = text("--rounds").strip();
        if (!count.matches("[1-9][0-9]{0,5}")) {
            throw new UsageException("--rounds takes a number from 1 to 999999, as in --rounds=7");
        }
        return new Rounds(usual.warmUp(), Integer.parseInt(count));
    }

    List<String> jvmFlags(Conditions conditions) {
        return atScale(conditions).jvmFlags();
    }

    private Conditions atScale(Conditions conditions) {
        return scale() == Scale.BRIEF ? Conditions.BRIEF : conditions;
    }

    /** What makes another process run at the same size. */
    List<String> sizeArguments(Conditions conditions) {
        String rounds = "--rounds=" + rounds(conditions).measured();
        return has("--brief") ? List.of(rounds, "--brief") : List.of(rounds);
    }

    /** The module's build directory. */
    static Path target() {
        return Path.of(System.getProperty("bench.target", "target"));
    }
}
