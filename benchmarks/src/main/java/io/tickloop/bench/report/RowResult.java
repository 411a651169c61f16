package io.tickloop.bench.report;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.plan.Contender;
import io.tickloop.bench.plan.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The results of those of a row's contenders that ran, and how long all their processes took. */
public record RowResult(Row row, List<Result> results, Duration took) {
    /** Every figure of every contender, in Markdown. */
    public String details() {
        List<Metric> others = Stream.of(Metric.values())
                .filter(metric -> !row.figures().contains(metric) && metric != Metric.TIME && metric != Metric.RATE)
                .filter(metric -> results.stream().anyMatch(result -> result.has(metric)))
                .toList();
        Table table = new Table(Stream.concat(
                        Stream.of("Contender"),
                        Stream.concat(row.figures().stream(), others.stream()).map(Metric::label))
                .toList());
        for (Result result : results) {
            List<String> cells = new ArrayList<>(List.of(result.contender().name()));
            row.figures().forEach(metric -> cells.add(result.withSpread(metric)));
            others.forEach(metric -> cells.add(result.headline(metric)));
            table.add(cells);
        }
        return table.under(row.name() + ": " + row.description() + " (" + took.toSeconds() + " s)");
    }

    Optional<Result> named(String name) {
        return best(contender -> contender.name().equals(name), row.metric());
    }

    Optional<Result> best(Predicate<Contender> group, Metric metric) {
        Comparator<Result> ascending =
                Comparator.comparingDouble(result -> result.spread(metric).median());
        return results.stream()
                .filter(result -> group.test(result.contender()) && result.has(metric))
                .min(metric.higherIsBetter() ? ascending.reversed() : ascending);
    }

    /** The figure and the name of the best of a group, with a warning unless all its members ran. */
    String describeBest(Predicate<Contender> group, Metric metric) {
        List<Contender> ran = results.stream().map(Result::contender).toList();
        String caveat = row.contenders().stream().filter(group).allMatch(ran::contains) ? "" : " (not all peers ran)";
        return best(group, metric)
                .map(result -> result.withName(metric) + caveat)
                .orElse("-");
    }
}
