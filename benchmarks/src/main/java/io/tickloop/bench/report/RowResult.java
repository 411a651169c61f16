package io.tickloop.bench.report;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.plan.Comparison;
import io.tickloop.bench.plan.Contender;
import io.tickloop.bench.plan.Group;
import io.tickloop.bench.plan.Row;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The results of those of a row's contenders that ran. */
public record RowResult(Row row, List<Result> results) {
    Optional<Result> best(Group group, Metric metric) {
        return members(group, metric).min(bestFirst(metric));
    }

    Optional<Result> worst(Group group, Metric metric) {
        return members(group, metric).max(bestFirst(metric));
    }

    /** Empty unless both sides ran. */
    Optional<Ratio> ratio(Comparison comparison) {
        Metric metric = comparison.metric();
        return best(comparison.subject(), metric)
                .flatMap(subject -> best(comparison.others(), metric).map(other -> new Ratio(subject, metric, other)));
    }

    /** What to say after the best of a group, which is nothing if all its members ran. */
    String caveat(Group group) {
        List<Contender> ran = results.stream().map(Result::contender).toList();
        return row.contenders().stream().filter(group.members()).allMatch(ran::contains) ? "" : " (not all peers ran)";
    }

    /** Whether either fixed set-up ran, which gives the row a place in the main table and the chart. */
    boolean hasFixedSetup() {
        return Stream.of(Group.CORE, Group.LINUX)
                .anyMatch(group -> best(group, row.metric()).isPresent());
    }

    private Stream<Result> members(Group group, Metric metric) {
        return results.stream().filter(result -> group.members().test(result.contender()) && result.has(metric));
    }

    private static Comparator<Result> bestFirst(Metric metric) {
        Comparator<Result> ascending =
                Comparator.comparingDouble(result -> result.spread(metric).headline(metric));
        return metric.higherIsBetter() ? ascending.reversed() : ascending;
    }
}
