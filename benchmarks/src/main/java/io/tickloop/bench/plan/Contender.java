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
        /** Tickloop as {@code event-core} alone brings it. */
        CORE,
        /** Tickloop's fastest set on Linux. */
        LINUX,
        /** Tickloop with other modules or options, which counts only where a row names it. */
        VARIANT,
        JVM,
        /** A JVM peer that leaves the work of its row to a C library. */
        JVM_WITH_C,
        C;

        public boolean has(Contender contender) {
            return contender.side() == this;
        }

        public boolean isTickloop() {
            return this == CORE || this == LINUX || this == VARIANT;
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
}
