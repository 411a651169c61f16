package io.tickloop.bench.plan;

import io.tickloop.bench.measure.Metric;

/** Asks how many times as good the best of one group is at a figure as the best of another. */
public record Comparison(Group subject, Metric metric, Group others) {}
