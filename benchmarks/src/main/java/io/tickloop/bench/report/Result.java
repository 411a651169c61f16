package io.tickloop.bench.report;

import static java.util.Objects.requireNonNull;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.plan.Contender;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/**
 * What one contender achieved in one row. A process's figure is the median of its rounds, and the contender's is the
 * median of its processes.
 *
 * @param processes the rounds of each
 */
public record Result(Contender contender, List<List<Sample>> processes) {
    boolean has(Metric metric) {
        return processes.getFirst().getFirst().values().containsKey(metric);
    }

    Spread spread(Metric metric) {
        return Spread.of(processes.stream()
                .mapToDouble(rounds -> Spread.of(values(rounds, metric)).median()));
    }

    /** The median or the total with its unit, or a dash if the contender has no such figure. */
    public String headline(Metric metric) {
        if (!has(metric)) {
            return "-";
        }
        if (metric.isCount()) {
            return Long.toString(Math.round(processes.stream()
                    .flatMapToDouble(rounds -> values(rounds, metric))
                    .sum()));
        }
        return Spread.figure(spread(metric).median()) + " " + metric.unit();
    }

    String withSpread(Metric metric) {
        return has(metric) ? spread(metric).format(Spread::figure, metric.unit()) : "-";
    }

    String withName(Metric metric) {
        return headline(metric) + ", " + contender.name();
    }

    /** How many times as good this is as the other. */
    String ratioTo(Result other, Metric metric) {
        Spread own = spread(metric);
        Spread ratio = metric.higherIsBetter()
                ? own.over(other.spread(metric))
                : other.spread(metric).over(own);
        return ratio.format(value -> String.format(Locale.ROOT, "%.2f", value), "");
    }

    private static DoubleStream values(List<Sample> rounds, Metric metric) {
        return rounds.stream()
                .mapToDouble(sample -> requireNonNull(sample.values().get(metric)));
    }
}
