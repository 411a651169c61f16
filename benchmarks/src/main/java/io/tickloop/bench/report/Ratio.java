package io.tickloop.bench.report;

import io.tickloop.bench.measure.Metric;
import java.util.Locale;

/** How many times as good one result is at a figure as another, by their medians. */
record Ratio(Result subject, Metric metric, Result other) {
    double value() {
        return above().median() / below().median();
    }

    /** The spread runs from the subject's worst round against the other's best, to the reverse. */
    String withSpread() {
        if (subject.samples().size() == 1) {
            return String.format(Locale.ROOT, "%.2f", value());
        }
        return String.format(
                Locale.ROOT,
                "%.2f (%.2f-%.2f)",
                value(),
                above().lowest() / below().highest(),
                above().highest() / below().lowest());
    }

    private Spread above() {
        return (metric.higherIsBetter() ? subject : other).spread(metric);
    }

    private Spread below() {
        return (metric.higherIsBetter() ? other : subject).spread(metric);
    }
}
