package io.tickloop.bench.measure;

import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;

/** The figures of one round. Between processes it travels as a line such as {@code sample TIME=41.5 CPU=42}. */
public record Sample(Map<Metric, Double> values) {
    public static final String PREFIX = "sample ";

    /** Starts a sample from the elapsed nanoseconds for each operation. */
    public static Sample ofTime(double nanos) {
        return new Sample(Map.of(Metric.TIME, nanos, Metric.RATE, 1e3 / nanos));
    }

    /** Starts a sample from the elapsed and the CPU nanoseconds of all operations together. */
    public static Sample ofCosts(double time, double cpu, long operations) {
        return ofTime(time / operations).with(Metric.CPU, cpu / operations).with(Metric.LOAD, 100 * cpu / time);
    }

    public static Sample parse(String line) {
        Map<Metric, Double> values = new EnumMap<>(Metric.class);
        for (String field : line.substring(PREFIX.length()).split(" ", -1)) {
            String[] parts = field.split("=", 2);
            values.put(Metric.valueOf(parts[0]), Double.valueOf(parts[1]));
        }
        return new Sample(values);
    }

    public Sample with(Metric metric, double value) {
        Map<Metric, Double> more = new EnumMap<>(values);
        more.put(metric, value);
        return new Sample(more);
    }

    /** Adds the percentiles of latencies that were recorded in nanoseconds. */
    public Sample withLatencies(Histogram nanos) {
        return with(Metric.P50, nanos.getValueAtPercentile(50) / 1e3)
                .with(Metric.P99, nanos.getValueAtPercentile(99) / 1e3);
    }

    public String toLine() {
        return values.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + entry.getValue())
                .collect(Collectors.joining(" ", PREFIX, ""));
    }
}
