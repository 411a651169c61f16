package io.tickloop.bench.report;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.plan.Comparison;
import io.tickloop.bench.plan.Target;

/** A target, what was measured for it, and how that came out. */
record Verdict(String target, String measured, Outcome outcome) {
    enum Outcome {
        MET("met"),
        MISSED("MISSED"),
        NOT_MEASURED("not measured");

        private final String label;

        Outcome(String label) {
            this.label = label;
        }

        static Outcome of(boolean met) {
            return met ? MET : MISSED;
        }

        String label() {
            return label;
        }
    }

    static Verdict on(Target target, RowResult outcome) {
        return switch (target) {
            case Target.Ratio ratio -> onRatio(ratio, outcome);
            case Target.Limit limit -> onLimit(limit, outcome);
        };
    }

    private static Verdict onRatio(Target.Ratio target, RowResult outcome) {
        Comparison comparison = target.comparison();
        Metric metric = comparison.metric();
        String label = comparison.subject().label() + ", " + metric.label() + ": " + target.atLeast() + "x "
                + comparison.others().label();
        return outcome.ratio(comparison)
                .map(ratio -> new Verdict(
                        label,
                        ratio.withSpread() + ": " + ratio.subject().headline(metric) + " against "
                                + ratio.other().headlineAndName(metric) + outcome.caveat(comparison.others()),
                        Outcome.of(ratio.value() >= target.atLeast())))
                .orElse(notMeasured(label));
    }

    private static Verdict onLimit(Target.Limit limit, RowResult outcome) {
        Metric metric = limit.metric();
        return outcome.worst(limit.subject(), metric)
                .map(worst -> new Verdict(
                        limit.label(),
                        "at worst " + worst.headlineAndName(metric),
                        Outcome.of(worst.spread(metric).headline(metric) <= limit.atMost())))
                .orElse(notMeasured(limit.label()));
    }

    private static Verdict notMeasured(String target) {
        return new Verdict(target, "-", Outcome.NOT_MEASURED);
    }
}
