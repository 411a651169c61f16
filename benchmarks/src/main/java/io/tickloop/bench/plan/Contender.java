package io.tickloop.bench.plan;

import io.tickloop.bench.measure.Rounds;
import io.tickloop.bench.measure.Sample;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** One way to do a row's work. */
public record Contender(String name, Side side, Supplier<Optional<String>> whyUnavailable, Trial trial) {
    /** Whose it is. */
    public enum Side {
        /** Tickloop with default options, on one of its timer modules. */
        TICKLOOP,
        /** Tickloop with other options, which counts only for a target that names them. */
        TICKLOOP_VARIANT,
        JVM,
        C;

        public boolean isTickloop() {
            return this == TICKLOOP || this == TICKLOOP_VARIANT;
        }
    }

    /** Runs all rounds, and returns the samples of the measured ones. Only a C driver leaves this process. */
    @FunctionalInterface
    public interface Trial {
        List<Sample> run(Rounds rounds) throws IOException;
    }

    Contender(String name, Side side, Trial trial) {
        this(name, side, Optional::empty, trial);
    }

    Contender unless(Supplier<Optional<String>> reason) {
        return new Contender(name, side, reason, trial);
    }
}
