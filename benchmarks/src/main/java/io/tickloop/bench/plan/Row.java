package io.tickloop.bench.plan;

import io.tickloop.bench.measure.Metric;
import java.util.List;
import java.util.stream.Stream;

/**
 * A workload, who runs it, and what is said about the outcome.
 *
 * @param figures those of the main table, the row's own first
 * @param comparisons what the row shows about a module or an option
 */
public record Row(
        String name,
        String description,
        List<Metric> figures,
        List<Contender> contenders,
        List<Comparison> comparisons,
        List<Target> targets,
        Conditions conditions) {
    /** The harness itself allocates a little in each round, so this is what rounds to no bytes for each operation. */
    private static final double NO_BYTES = 0.5;

    Row(String name, String description, Metric metric, List<Contender> contenders) {
        this(name, description, List.of(metric), contenders, List.of(), List.of(), Conditions.USUAL);
    }

    public Metric metric() {
        return figures.getFirst();
    }

    Row under(Conditions own) {
        return new Row(name, description, figures, contenders, comparisons, targets, own);
    }

    Row alsoShows(Metric figure) {
        return new Row(name, description, plus(figures, figure), contenders, comparisons, targets, conditions);
    }

    Row compares(Group subject, Group others) {
        return compares(subject, metric(), others);
    }

    Row compares(Group subject, Metric figure, Group others) {
        Comparison comparison = new Comparison(subject, figure, others);
        return new Row(name, description, figures, contenders, plus(comparisons, comparison), targets, conditions);
    }

    /** Sets a target for the fastest set on Linux. */
    Row beats(Group peers, double factor) {
        return beats(Group.LINUX, metric(), peers, factor);
    }

    Row beats(Group subject, Metric figure, Group peers, double factor) {
        return with(new Target.Ratio(new Comparison(subject, figure, peers), factor));
    }

    Row allocatesNothing() {
        return limits(Metric.ALLOCATED, NO_BYTES, "0 B (at most " + NO_BYTES + ")");
    }

    /** The JDK's selector makes garbage of its own. */
    Row allocatesNothingOnEpoll() {
        return with(
                new Target.Limit(Group.LINUX, Metric.ALLOCATED, NO_BYTES, "0 B on epoll (at most " + NO_BYTES + ")"));
    }

    Row limits(Metric figure, double atMost, String label) {
        return with(new Target.Limit(Group.TICKLOOP, figure, atMost, label));
    }

    private Row with(Target target) {
        return new Row(name, description, figures, contenders, comparisons, plus(targets, target), conditions);
    }

    private static <T> List<T> plus(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
