package io.tickloop.bench.report;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Setup;
import io.tickloop.bench.plan.Contender.Side;
import io.tickloop.bench.plan.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A whole run, in Markdown.
 *
 * @param notes the hardware, the versions, and who was left out or failed
 */
public record Report(List<String> notes, List<RowResult> rows) {
    /** The tables that span the rows. */
    public String summary() {
        return Glance.of(rows).under("At a glance")
                + everyRow().under("Every row")
                + options().under("Modules and options")
                + notes.stream().map(note -> "- " + note + "\n").collect(Collectors.joining());
    }

    public String page() {
        return """
            # Benchmark results

            A figure is the median of a contender's processes, with the lowest and the highest in brackets. A cost is for
            one operation. A ratio above 1 favours Tickloop over the best JVM peer, or the subject of a comparison. Its
            spread runs from the worst process against the other's best, to the reverse.

            """ + summary() + "\n" + rows.stream().map(RowResult::details).collect(Collectors.joining());
    }

    Table everyRow() {
        Table table = new Table(List.of(
                "Row", Setup.CORE.name(), "Ratio", Setup.LINUX.name(), "Ratio", "Best JVM peer", "Best C peer"));
        for (RowResult outcome : rows) {
            outcome.row().figures().forEach(metric -> table.add(line(outcome, metric)));
        }
        return table;
    }

    private static List<String> line(RowResult outcome, Metric metric) {
        Row row = outcome.row();
        List<String> cells = new ArrayList<>();
        cells.add(title(row, metric) + (metric == row.metric() ? ": " + row.description() : ""));
        Optional<Result> peer = outcome.best(Side.JVM::has, metric);
        for (Side side : List.of(Side.CORE, Side.LINUX)) {
            Optional<Result> ours = outcome.best(side::has, metric);
            cells.add(ours.map(result -> result.headline(metric)).orElse("-"));
            cells.add(ours.flatMap(result -> peer.map(other -> result.ratioTo(other, metric)))
                    .orElse("-"));
        }
        cells.add(outcome.describeBest(Side.JVM::has, metric));
        cells.add(outcome.describeBest(contender -> Side.C.has(contender) || Side.JVM_WITH_C.has(contender), metric));
        return cells;
    }

    Table options() {
        Table table = new Table(List.of("Row", "Subject", "Against", "Ratio"));
        for (RowResult outcome : rows) {
            Metric metric = outcome.row().metric();
            for (Row.Comparison comparison : outcome.row().comparisons()) {
                Result subject = outcome.named(comparison.subject()).orElse(null);
                Result other = outcome.named(comparison.other()).orElse(null);
                if (subject != null && other != null) {
                    String ratio = subject.ratioTo(other, metric);
                    table.add(List.of(
                            title(outcome.row(), metric), subject.withName(metric), other.withName(metric), ratio));
                }
            }
        }
        return table;
    }

    private static String title(Row row, Metric metric) {
        return "`" + row.name() + "`" + (row.figures().size() == 1 ? "" : " (" + metric.label() + ")");
    }
}
