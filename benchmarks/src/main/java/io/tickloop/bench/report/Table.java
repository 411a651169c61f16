package io.tickloop.bench.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A Markdown table whose columns line up, so that it also reads well in a terminal. */
final class Table {
    private final List<List<String>> lines = new ArrayList<>();

    Table(List<String> headings) {
        lines.add(headings);
    }

    void add(List<String> cells) {
        lines.add(cells);
    }

    /** The table under a heading, or nothing if it is empty. */
    String under(String heading) {
        return lines.size() == 1 ? "" : "## " + heading + "\n\n" + render() + "\n";
    }

    String render() {
        int[] widths =
                IntStream.range(0, lines.getFirst().size()).map(this::width).toArray();
        List<List<String>> all = new ArrayList<>(lines);
        all.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
        return all.stream().map(cells -> pad(cells, widths)).collect(Collectors.joining());
    }

    private int width(int column) {
        return lines.stream()
                .mapToInt(cells -> cells.get(column).length())
                .max()
                .orElseThrow();
    }

    private static String pad(List<String> cells, int[] widths) {
        StringJoiner line = new StringJoiner(" | ", "| ", " |\n");
        for (int column = 0; column < widths.length; column++) {
            line.add(cells.get(column)
                    + " ".repeat(widths[column] - cells.get(column).length()));
        }
        return line.toString();
    }
}
