package io.tickloop.bench.plan;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Rounds;
import io.tickloop.bench.measure.Setup;
import java.util.ArrayList;
import java.util.List;

/**
 * A workload, who runs it, and what is said about the outcome.
 *
 * @param figures those of the main table, the row's own first
 * @param comparisons what the row shows about a module or an option
 */
public record Row(
        String name,
        String description,
        List<Metric> figures,
        List<Contender> contenders,
        List<Comparison> comparisons,
        Rounds rounds) {
    /** Two contenders, by name. */
    public record Comparison(String subject, String other) {}

    Row(String name, String description, List<Contender> contenders, Metric... figures) {
        this(name, description, List.of(figures), contenders, List.of(), Rounds.USUAL);
    }

    public Metric metric() {
        return figures.getFirst();
    }

    Row with(Rounds own) {
        return new Row(name, description, figures, contenders, comparisons, own);
    }

    Row compares(Setup subject, Setup other) {
        List<Comparison> more = new ArrayList<>(comparisons);
        more.add(new Comparison(subject.name(), other.name()));
        return new Row(name, description, figures, contenders, List.copyOf(more), rounds);
    }
}
