package io.tickloop.bench.report;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.plan.Comparison;
import io.tickloop.bench.plan.Group;
import io.tickloop.bench.plan.Row;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The tables that span all rows, for the manual. They say nothing of targets. */
final class Summary {
    private static final List<Metric> PHASES =
            List.of(Metric.TURN_ADDING, Metric.TURN_POSTPONING, Metric.TURN_FIRING, Metric.TURN_CANCELLING);

    private Summary() {}

    /** The two fixed set-ups beside the best peers. */
    static Table setups(List<RowResult> outcomes) {
        Table table = new Table(List.of(
                "Row", Group.CORE.label(), "Ratio", Group.LINUX.label(), "Ratio", "Best JVM peer", "Best C peer"));
        for (RowResult outcome : outcomes) {
            if (outcome.hasFixedSetup()) {
                outcome.row().figures().forEach(metric -> table.add(setups(outcome, metric)));
            }
        }
        return table;
    }

    private static List<String> setups(RowResult outcome, Metric metric) {
        Row row = outcome.row();
        return List.of(
                title(row, metric) + (metric == row.metric() ? ": " + row.description() : ""),
                figure(outcome, Group.CORE, metric),
                ratioToJvm(outcome, Group.CORE, metric),
                figure(outcome, Group.LINUX, metric),
                ratioToJvm(outcome, Group.LINUX, metric),
                bestPeer(outcome, Group.JVM, metric),
                bestPeer(outcome, Group.C, metric));
    }

    /** The modules and options that are the subject of a row. */
    static Table options(List<RowResult> outcomes) {
        return comparisons(outcomes, Row::comparisons);
    }

    static Table wheelAgainstHeap(List<RowResult> outcomes) {
        return comparisons(outcomes, row -> row.figures().stream()
                .map(metric -> new Comparison(Group.LINUX, metric, Group.HEAP))
                .toList());
    }

    /** Every contender of the rows that time turns, with each phase. */
    static Table pauses(List<RowResult> outcomes) {
        Table table = new Table(
                Stream.concat(Stream.of("Row", "Contender"), PHASES.stream().map(Metric::label))
                        .toList());
        for (RowResult outcome : outcomes) {
            outcome.results().stream()
                    .filter(result -> result.has(Metric.TURN))
                    .forEach(result -> table.add(Stream.concat(
                                    Stream.of(
                                            title(outcome.row(), Metric.TURN),
                                            result.contender().name()),
                                    PHASES.stream().map(result::headline))
                            .toList()));
        }
        return table;
    }

    private static Table comparisons(List<RowResult> outcomes, Function<Row, List<Comparison>> comparisonsOf) {
        Table table = new Table(List.of("Row", "Subject", "Against", "Ratio"));
        for (RowResult outcome : outcomes) {
            comparisonsOf.apply(outcome.row()).stream()
                    .flatMap(comparison -> outcome.ratio(comparison).stream())
                    .forEach(ratio -> table.add(List.of(
                            title(outcome.row(), ratio.metric()),
                            ratio.subject().headlineAndName(ratio.metric()),
                            ratio.other().headlineAndName(ratio.metric()),
                            ratio.withSpread())));
        }
        return table;
    }

    private static String title(Row row, Metric metric) {
        return "`" + row.name() + "`" + (row.figures().equals(List.of(metric)) ? "" : " (" + metric.label() + ")");
    }

    private static String figure(RowResult outcome, Group setup, Metric metric) {
        return outcome.best(setup, metric)
                .map(result -> result.headline(metric))
                .orElse("-");
    }

    private static String ratioToJvm(RowResult outcome, Group setup, Metric metric) {
        return outcome.ratio(new Comparison(setup, metric, Group.JVM))
                .map(Ratio::withSpread)
                .orElse("-");
    }

    private static String bestPeer(RowResult outcome, Group peers, Metric metric) {
        return outcome.best(peers, metric)
                .map(result -> result.headlineAndName(metric) + outcome.caveat(peers))
                .orElse("-");
    }
}
