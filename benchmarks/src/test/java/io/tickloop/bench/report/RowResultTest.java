package io.tickloop.bench.report;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.plan.Plan;
import io.tickloop.bench.plan.Row;
import io.tickloop.bench.plan.Scale;
import io.tickloop.bench.report.Verdict.Outcome;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RowResultTest {
    @Test
    void comparesTheBestMediansOfACost() {
        Verdict verdict = judge(
                "churn-1m",
                Map.of(
                        "tickloop-heap", new double[] {300, 300, 300},
                        "tickloop-wheel", new double[] {100, 400, 200},
                        "netty-nio", new double[] {500, 400, 800},
                        "fork-join-pool", new double[] {900, 100, 900},
                        "libev", new double[] {1, 1, 1}));

        assertEquals(
                "2.50x (1.00-8.00): tickloop-wheel 200 ns, netty-nio 500 ns (not all peers ran)", verdict.measured());
        assertEquals(Outcome.MET, verdict.outcome());
    }

    @Test
    void aLowerRateMisses() {
        Verdict verdict = judge(
                "burst",
                Map.of(
                        "tickloop-heap",
                        new double[] {9},
                        "netty-nio",
                        new double[] {10},
                        "fork-join-pool",
                        new double[] {2}));

        assertEquals(Outcome.MISSED, verdict.outcome());
    }

    @Test
    void aTargetWithoutItsPeerIsNotMeasured() {
        assertEquals(
                Outcome.NOT_MEASURED,
                judge("burst", Map.of("tickloop-heap", new double[] {9})).outcome());
    }

    private static Verdict judge(String name, Map<String, double[]> rounds) {
        Row row = new Plan(Scale.BRIEF, Path.of("unused"))
                .rows().stream()
                        .filter(candidate -> candidate.name().equals(name))
                        .findFirst()
                        .orElseThrow();
        List<Result> results = row.contenders().stream()
                .filter(contender -> rounds.containsKey(contender.name()))
                .map(contender -> new Result(
                        contender,
                        Arrays.stream(rounds.get(contender.name()))
                                .mapToObj(value -> new Sample(Map.of(row.metric(), value)))
                                .toList()))
                .toList();
        return new RowResult(row, results).verdicts().getFirst();
    }
}
