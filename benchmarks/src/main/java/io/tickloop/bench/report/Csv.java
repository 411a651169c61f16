package io.tickloop.bench.report;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.plan.Row;
import java.util.Arrays;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Every figure of every contender, one to a line, with the values of its rounds in their order. */
final class Csv {
    private Csv() {}

    static String render(Report report) {
        StringJoiner lines = new StringJoiner("\n", "", "\n");
        report.environment().forEach(fact -> lines.add("# " + fact));
        lines.add("row,contender,metric,unit,median,lowest,highest,mean,rounds");
        for (RowResult outcome : report.rows()) {
            for (Result result : outcome.results()) {
                Arrays.stream(Metric.values())
                        .filter(result::has)
                        .forEach(metric -> lines.add(line(outcome.row(), result, metric)));
            }
        }
        return lines.toString();
    }

    private static String line(Row row, Result result, Metric metric) {
        Spread spread = result.spread(metric);
        return String.join(
                ",",
                row.name(),
                result.contender().name(),
                metric.label(),
                metric.unit(),
                numbers(",", spread.median(), spread.lowest(), spread.highest(), spread.mean()),
                numbers(" ", result.values(metric)));
    }

    private static String numbers(String separator, double... values) {
        return Arrays.stream(values)
                .mapToObj(value -> String.format(Locale.ROOT, "%.4f", value))
                .collect(Collectors.joining(separator));
    }
}
