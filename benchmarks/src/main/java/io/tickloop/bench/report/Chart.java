package io.tickloop.bench.report;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.plan.Group;
import io.tickloop.bench.plan.Row;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The main table as an SVG, with a panel of bars for each line. It paints its own background, which turns dark where the viewer's does. */
final class Chart {
    private static final int COLUMNS = 2;
    private static final int MARGIN = 20;
    private static final int PANEL_WIDTH = 470;
    private static final int NAME_WIDTH = 160;
    private static final int BAR_WIDTH = 210;
    private static final int LINE = 17;
    private static final int PANEL_HEADING = 40;

    private static final List<Series> SERIES = List.of(
            new Series(Group.CORE, "#79c0ff"),
            new Series(Group.LINUX, "#2f81f7"),
            new Series(Group.JVM, "#db8b1d"),
            new Series(Group.C, "#8b949e"));

    private record Series(Group group, String colour) {}

    private record Bar(Result result, String colour) {}

    private record Panel(Row row, Metric metric, List<Bar> bars) {
        static Stream<Panel> allOf(RowResult outcome) {
            return outcome.row().figures().stream()
                    .map(metric -> new Panel(outcome.row(), metric, bars(outcome, metric)));
        }

        private static List<Bar> bars(RowResult outcome, Metric metric) {
            return SERIES.stream()
                    .flatMap(series ->
                            outcome.best(series.group(), metric).map(best -> new Bar(best, series.colour())).stream())
                    .toList();
        }
    }

    private final StringBuilder body = new StringBuilder();

    private Chart() {}

    static String render(Report report) {
        Chart chart = new Chart();
        chart.legend();
        int top = MARGIN + 2 * LINE;
        List<Panel> panels = report.rows().stream()
                .filter(RowResult::hasFixedSetup)
                .flatMap(Panel::allOf)
                .filter(panel -> !panel.bars().isEmpty())
                .toList();
        for (int first = 0; first < panels.size(); first += COLUMNS) {
            top += chart.panels(panels.subList(first, Math.min(first + COLUMNS, panels.size())), top);
        }
        for (String fact : report.environment()) {
            chart.text(MARGIN, top, "font-size=\"10\"", fact);
            top += LINE;
        }
        return chart.frame(2 * MARGIN + COLUMNS * PANEL_WIDTH, top);
    }

    private String frame(int width, int height) {
        return String.format(Locale.ROOT, """
            <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" \
            font-family="Helvetica, Arial, sans-serif" font-size="12" role="img">
            <title>Tickloop and its peers, row by row</title>
            <style>@media (prefers-color-scheme: dark) { .paper { fill: #0d1117 } text { fill: #e6edf3 } \
            line { stroke: #e6edf3 } }</style>
            <rect class="paper" width="%1$d" height="%2$d" fill="#ffffff"/>
            <g fill="#1f2328">
            %3$s</g>
            </svg>
            """, width, height, body);
    }

    private void legend() {
        int left = MARGIN;
        for (Series series : SERIES) {
            bar(left, MARGIN, 12, series.colour());
            text(left + 18, MARGIN, "", series.group().label());
            left += 50 + 6 * series.group().label().length();
        }
        text(left, MARGIN, "", "Bars are medians; lines span the rounds.");
    }

    /** Draws panels side by side, and returns their height. */
    private int panels(List<Panel> panels, int top) {
        int bars = 0;
        for (int column = 0; column < panels.size(); column++) {
            panel(panels.get(column), MARGIN + column * PANEL_WIDTH, top);
            bars = Math.max(bars, panels.get(column).bars().size());
        }
        return PANEL_HEADING + (bars + 1) * LINE;
    }

    private void panel(Panel panel, int left, int top) {
        Row row = panel.row();
        Metric metric = panel.metric();
        String direction = metric.higherIsBetter() ? "higher" : "lower";
        text(
                left,
                top,
                "font-size=\"14\" font-weight=\"bold\"",
                row.name() + ": " + metric.label() + ", " + direction + " is better");
        text(left, top + LINE, "font-size=\"11\"", row.description());
        double longest = panel.bars().stream()
                .mapToDouble(bar -> bar.result().spread(metric).median())
                .max()
                .orElseThrow();
        int baseline = top + PANEL_HEADING;
        for (Bar bar : panel.bars()) {
            entry(bar, metric, left + NAME_WIDTH, baseline, longest);
            baseline += LINE;
        }
    }

    private void entry(Bar bar, Metric metric, int axis, int baseline, double longest) {
        Result result = bar.result();
        Spread spread = result.spread(metric);
        int from = axis + length(spread.lowest(), longest);
        int to = axis + length(spread.highest(), longest);
        text(axis - 8, baseline, "text-anchor=\"end\"", result.contender().name());
        bar(axis, baseline, length(spread.median(), longest), bar.colour());
        add("<line x1=\"%d\" x2=\"%d\" y1=\"%3$d\" y2=\"%3$d\" stroke=\"#1f2328\"/>", from, to, baseline - 4);
        text(to + 6, baseline, "", result.headline(metric));
    }

    /** An outlier is cut off a little past the longest bar. */
    private static int length(double value, double longest) {
        return Math.clamp(Math.round(BAR_WIDTH * value / longest), 1, BAR_WIDTH + MARGIN);
    }

    private void bar(int left, int baseline, int width, String colour) {
        add("<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"12\" fill=\"%s\"/>", left, baseline - 10, width, colour);
    }

    private void text(int left, int baseline, String attributes, String content) {
        add(
                "<text x=\"%d\" y=\"%d\" %s>%s</text>",
                left, baseline, attributes, content.replace("&", "&amp;").replace("<", "&lt;"));
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not among the dependencies.
    private void add(String format, Object... arguments) {
        body.append(String.format(Locale.ROOT, format, arguments)).append('\n');
    }
}
