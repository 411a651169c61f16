package io.tickloop.bench.report;

import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;

/** One figure over several rounds or processes. */
record Spread(double median, double lowest, double highest) {
    static Spread of(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        int count = sorted.length;
        return new Spread((sorted[(count - 1) / 2] + sorted[count / 2]) / 2, sorted[0], sorted[count - 1]);
    }

    /** Its spread runs from the lowest of this over the highest of that, to the reverse. */
    Spread over(Spread divisor) {
        return new Spread(median / divisor.median, lowest / divisor.highest, highest / divisor.lowest);
    }

    /** As in {@code 41.5 ns (40.2-44.0)}, or without the brackets if they would say nothing. */
    String format(DoubleFunction<String> number, String unit) {
        String from = number.apply(lowest);
        String to = number.apply(highest);
        return (number.apply(median) + " " + unit).strip() + (from.equals(to) ? "" : " (" + from + "-" + to + ")");
    }

    /** Three significant digits, or all that come before the point. */
    static String figure(double value) {
        double size = Math.abs(value);
        int decimals = size == 0 || size >= 100 ? 0 : size >= 10 ? 1 : size >= 1 ? 2 : 3;
        return String.format(Locale.ROOT, "%,." + decimals + "f", value);
    }
}
