package io.tickloop.bench;

import io.tickloop.bench.measure.Child;
import io.tickloop.bench.measure.Rounds;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.plan.Contender;
import io.tickloop.bench.plan.Row;
import io.tickloop.bench.plan.Scale;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs one contender in a process of its own. */
final class Fork {
    /** A long-running program has touched its heap. The page faults of a new one can double the cost of a small task. */
    private static final String PRE_TOUCH = "-XX:+AlwaysPreTouch";

    private Fork() {}

    /** Those of this JVM, so that {@code bench.args} is their one source and any that a user adds apply to all. */
    static List<String> flags() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments();
    }

    static List<Sample> run(Row row, Contender contender, Options options) throws IOException {
        Rounds rounds = options.rounds(row);
        if (contender.side() == Contender.Side.C) {
            return contender.trial().run(rounds);
        }
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(flags());
        if (rounds.warmsUp()) {
            command.add(PRE_TOUCH);
        }
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Single.class.getName()));
        command.addAll(List.of(row.name(), contender.name(), "--samples", "--rounds=" + rounds.least()));
        if (options.scale() == Scale.BRIEF) {
            command.add("--brief");
        }
        return Child.samples(command);
    }
}
