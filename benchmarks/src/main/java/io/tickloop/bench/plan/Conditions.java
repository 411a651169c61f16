package io.tickloop.bench.plan;

import io.tickloop.bench.measure.Rounds;
import java.util.List;

/**
 * How each contender of a row is run.
 *
 * @param jvmFlags what it needs after those of {@code bench.args}
 */
public record Conditions(Rounds rounds, List<String> jvmFlags) {
    public static final Conditions USUAL = new Conditions(new Rounds(2, 5), List.of());

    /** For every row at {@link Scale#BRIEF}. */
    public static final Conditions BRIEF = new Conditions(new Rounds(0, 1), List.of());

    /** For a workload that warms itself up, because its rounds are too long to throw one away. */
    static Conditions longRounds(int measured, String... jvmFlags) {
        return new Conditions(new Rounds(0, measured), List.of(jvmFlags));
    }
}
