package io.tickloop.bench.plan;

import io.tickloop.bench.measure.Metric;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** A workload, who runs it, the figure by which they are ranked, and the targets. */
public record Row(String name, String description, Metric metric, List<Contender> contenders, List<Target> targets) {
    /** The harness itself allocates a little in each round, so this is what rounds to no bytes for each operation. */
    private static final double NO_BYTES = 0.5;

    Row(String name, String description, Metric metric, List<Contender> contenders) {
        this(name, description, metric, contenders, List.of());
    }

    Row beats(Group peers, double factor) {
        return beats(Group.TICKLOOP, peers, factor);
    }

    Row beats(Group subject, Group peers, double factor) {
        return with(new Target.Ratio(subject, metric, peers, OptionalDouble.of(factor)));
    }

    Row compares(Group subject, Metric figure, Group peers) {
        return with(new Target.Ratio(subject, figure, peers, OptionalDouble.empty()));
    }

    Row allocatesNothing(Group subject) {
        return with(new Target.Limit(subject, Metric.ALLOCATED, NO_BYTES, "0 B (at most " + NO_BYTES + ")"));
    }

    Row limits(Metric figure, double atMost, String label) {
        return with(new Target.Limit(Group.TICKLOOP, figure, atMost, label));
    }

    private Row with(Target target) {
        return new Row(
                name,
                description,
                metric,
                contenders,
                Stream.concat(targets.stream(), Stream.of(target)).toList());
    }
}
