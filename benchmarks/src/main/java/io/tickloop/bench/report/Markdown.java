package io.tickloop.bench.report;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.plan.Row;
import io.tickloop.bench.plan.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The results as text, for the terminal and for the file alike. */
public final class Markdown {
    private Markdown() {}

    /** Each contender's figures in one row. */
    public static String figures(RowResult outcome) {
        Row row = outcome.row();
        List<Metric> others = Stream.of(Metric.values())
                .filter(metric -> isWorthShowing(outcome, metric))
                .toList();
        List<String> headings = new ArrayList<>(
                List.of("Contender", row.metric().label() + ", median", "rounds", "lowest-highest", "mean"));
        others.forEach(metric -> headings.add(metric.label()));
        Table table = new Table(headings);
        for (Result result : outcome.results()) {
            Spread spread = result.spread(row.metric());
            List<String> cells = new ArrayList<>(List.of(
                    result.contender().name(),
                    result.headline(row.metric()),
                    Integer.toString(result.samples().size()),
                    Spread.format(spread.lowest()) + "-" + Spread.format(spread.highest()),
                    Spread.format(spread.mean())));
            others.forEach(metric -> cells.add(result.headline(metric)));
            table.add(cells);
        }
        return table.render();
    }

    private static boolean isWorthShowing(RowResult outcome, Metric metric) {
        Stream<Result> having = outcome.results().stream().filter(result -> result.has(metric));
        return metric != outcome.row().metric()
                && switch (metric) {
                    case TIME, RATE -> false;
                    case FIRED ->
                        having.anyMatch(result -> result.spread(metric).total() > 0);
                    default -> having.findAny().isPresent();
                };
    }

    /** The verdicts on the targets of these rows, or nothing if they have none. */
    public static String targets(List<RowResult> outcomes) {
        Table table = new Table(List.of("Row", "Target", "Measured", "Verdict"));
        for (RowResult outcome : outcomes) {
            for (Target target : outcome.row().targets()) {
                Verdict verdict = Verdict.on(target, outcome);
                table.add(List.of(
                        outcome.row().name(),
                        verdict.target(),
                        verdict.measured(),
                        verdict.outcome().label()));
            }
        }
        return table.isEmpty() ? "" : table.render();
    }

    public static String heading(Row row) {
        return "## " + row.name() + ": " + row.description() + "\n";
    }

    public static String list(List<String> items) {
        return items.stream().map(item -> "- " + item + "\n").collect(Collectors.joining());
    }

    /** The main table, of the two fixed set-ups. */
    public static String summary(List<RowResult> outcomes) {
        return section("What a user gets", Summary.setups(outcomes));
    }

    static String page(Report report) {
        StringJoiner page = new StringJoiner("\n");
        page.add("# Benchmark results\n").add(list(report.environment()));
        page.add("""
                Costs are for one operation. A ratio above 1 favours Tickloop over the best JVM peer, or the subject of
                a comparison. It compares medians, and its spread runs from the worst round against the other's best to
                the reverse.
                """);
        if (!report.notices().isEmpty()) {
            page.add(list(report.notices()));
        }
        page.add(summary(report.rows())
                + section("Modules and options", Summary.options(report.rows()))
                + section("The wheel against the heap, both on epoll", Summary.wheelAgainstHeap(report.rows()))
                + section("The longest turn in each phase", Summary.pauses(report.rows()))
                + "![The two set-ups and the best peers in each row](" + Report.CHART + ")\n");
        report.rows().forEach(outcome -> page.add(heading(outcome.row())).add(figures(outcome)));
        return page.toString();
    }

    private static String section(String title, Table table) {
        return table.isEmpty() ? "" : "## " + title + "\n\n" + table.render() + "\n";
    }
}
