package io.tickloop.bench.report;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.plan.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** The results as text, for the terminal and for the file alike. */
public final class Markdown {
    private static final List<Metric> SIDE_FIGURES =
            List.of(Metric.P50, Metric.P99, Metric.CPU, Metric.ALLOCATED, Metric.LOAD, Metric.EARLY, Metric.FIRED);

    private Markdown() {}

    /** Each contender's figures in one row. */
    public static String figures(RowResult outcome) {
        Row row = outcome.row();
        List<Metric> others = SIDE_FIGURES.stream()
                .filter(metric -> isWorthShowing(outcome, metric))
                .toList();
        List<String> headings =
                new ArrayList<>(List.of("Contender", row.metric().label() + ", median", "lowest-highest", "mean"));
        others.forEach(metric -> headings.add(metric.label()));
        Table table = new Table(headings);
        for (Result result : outcome.results()) {
            Spread spread = result.spread(row.metric());
            List<String> cells = new ArrayList<>(List.of(
                    result.contender().name(),
                    result.headline(row.metric()),
                    Spread.format(spread.lowest()) + "-" + Spread.format(spread.highest()),
                    Spread.format(spread.mean())));
            others.forEach(metric -> cells.add(result.headline(metric)));
            table.add(cells);
        }
        return table.render();
    }

    private static boolean isWorthShowing(RowResult outcome, Metric metric) {
        return metric != outcome.row().metric()
                && outcome.results().stream()
                        .filter(result -> result.has(metric))
                        .anyMatch(result ->
                                metric != Metric.FIRED || result.spread(metric).total() > 0);
    }

    /** The verdicts on the targets of these rows. */
    public static String targets(List<RowResult> outcomes) {
        Table table = new Table(List.of("Row", "Target", "Measured", "Verdict"));
        for (RowResult outcome : outcomes) {
            for (Verdict verdict : outcome.verdicts()) {
                table.add(List.of(
                        outcome.row().name(),
                        verdict.target(),
                        verdict.measured(),
                        verdict.outcome().label()));
            }
        }
        return table.render();
    }

    public static String heading(Row row) {
        return "## " + row.name() + ": " + row.description() + "\n";
    }

    public static String list(List<String> items) {
        return items.stream().map(item -> "- " + item + "\n").collect(Collectors.joining());
    }

    static String page(Report report) {
        StringJoiner page = new StringJoiner("\n");
        page.add("# Benchmark results\n").add(list(report.environment()));
        page.add("""
                Costs are for one operation. A ratio above 1 favours Tickloop. It compares medians, and its spread
                runs from Tickloop's worst round against the peer's best to the reverse.
                """);
        page.add(targets(report.rows()));
        if (!report.notices().isEmpty()) {
            page.add(list(report.notices()));
        }
        page.add("![Each contender's median in each row](" + Report.CHART + ")\n");
        report.rows().forEach(outcome -> page.add(heading(outcome.row())).add(figures(outcome)));
        return page.toString();
    }
}
