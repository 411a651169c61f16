package io.tickloop.bench.report;

import static java.util.Objects.requireNonNull;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.plan.Contender;
import java.util.List;

/** What one contender achieved in one row. */
public record Result(Contender contender, List<Sample> samples) {
    boolean has(Metric metric) {
        return samples.getFirst().values().containsKey(metric);
    }

    double[] values(Metric metric) {
        return samples.stream()
                .mapToDouble(sample -> requireNonNull(sample.values().get(metric)))
                .toArray();
    }

    Spread spread(Metric metric) {
        return Spread.of(values(metric));
    }

    /** The median or the total with its unit, or a dash if the contender has no such figure. */
    public String headline(Metric metric) {
        return has(metric) ? Spread.format(spread(metric).headline(metric), metric) : "-";
    }

    String headlineAndName(Metric metric) {
        return headline(metric) + ", " + contender.name();
    }
}
