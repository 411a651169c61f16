package io.tickloop.bench.plan;

import io.tickloop.bench.measure.Metric;
import java.util.OptionalDouble;

/** Something that a row says about Tickloop. Its subject is the member of the group that is best at the row. */
public sealed interface Target {
    Group subject();

    Metric metric();

    /** How many times as good the subject is as the best of the peers, and as it should be, if that is set. */
    record Ratio(Group subject, Metric metric, Group peers, OptionalDouble atLeast) implements Target {}

    /** A figure that the subject should not exceed. */
    record Limit(Group subject, Metric metric, double atMost, String label) implements Target {}
}
