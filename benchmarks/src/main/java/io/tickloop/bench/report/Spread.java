package io.tickloop.bench.report;

import io.tickloop.bench.measure.Metric;
import java.util.Arrays;
import java.util.Locale;

/** One figure over the measured rounds. */
record Spread(double median, double lowest, double highest, double mean, double total) {
    static Spread of(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        int count = sorted.length;
        double total = Arrays.stream(sorted).sum();
        double median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
        return new Spread(median, sorted[0], sorted[count - 1], total / count, total);
    }

    /** The figure that stands for all rounds. */
    double headline(Metric metric) {
        return metric.isCount() ? total : median;
    }

    /** Three significant digits, or all that come before the point. */
    static String format(double value) {
        int decimals = value == 0 || value >= 100 ? 0 : value >= 10 ? 1 : value >= 1 ? 2 : 3;
        return String.format(Locale.ROOT, "%,." + decimals + "f", value);
    }

    static String format(double value, Metric metric) {
        if (metric.isCount()) {
            return Long.toString(Math.round(value));
        }
        String number = metric == Metric.ALLOCATED ? String.format(Locale.ROOT, "%.2f", value) : format(value);
        return number + " " + metric.unit();
    }
}
