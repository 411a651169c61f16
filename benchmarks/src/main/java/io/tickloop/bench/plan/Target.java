package io.tickloop.bench.plan;

import io.tickloop.bench.measure.Metric;

/** What Tickloop should achieve in a row. */
public sealed interface Target {
    /** The ratio that a comparison should reach. */
    record Ratio(Comparison comparison, double atLeast) implements Target {}

    /** A figure that no member of the group should exceed. */
    record Limit(Group subject, Metric metric, double atMost, String label) implements Target {}
}
