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
    private static final Map<String, double[]> CHURN = Map.of(
            "tickloop-core", new double[] {250, 250, 250},
            "tickloop-linux", new double[] {100, 400, 200},
            "tickloop-linux-heap", new double[] {50, 50, 50},
            "netty-epoll", new double[] {500, 400, 800},
            "fork-join-pool", new double[] {900, 100, 900},
            "libev", new double[] {1, 1, 1});

    @Test
    void theMainTableShowsBothSetupsThoughAVariantIsFaster() {
        assertEquals(
                List.of(
                        "250 ns",
                        "2.00 (1.60-3.20)",
                        "200 ns",
                        "2.50 (1.00-8.00)",
                        "500 ns, netty-epoll (not all peers ran)",
                        "1.00 ns, libev"),
                figuresOf(Summary.setups(List.of(outcome("churn-1m", CHURN)))));
    }

    @Test
    void theWheelIsComparedWithTheHeapOnTheSameBackend() {
        assertEquals(
                List.of("200 ns, tickloop-linux", "50.0 ns, tickloop-linux-heap", "0.25 (0.13-0.50)"),
                figuresOf(Summary.wheelAgainstHeap(List.of(outcome("churn-1m", CHURN)))));
    }

    @Test
    void aTargetComparesTheMediansOfACost() {
        Verdict verdict = judge("churn-1m", CHURN);

        assertEquals("2.50 (1.00-8.00): 200 ns against 500 ns, netty-epoll (not all peers ran)", verdict.measured());
        assertEquals(Outcome.MET, verdict.outcome());
    }

    @Test
    void aLowerRateMisses() {
        Verdict verdict = judge(
                "burst",
                Map.of(
                        "tickloop-linux",
                        new double[] {8},
                        "netty-nio",
                        new double[] {10},
                        "hashed-wheel-timer",
                        new double[] {2}));

        assertEquals(Outcome.MISSED, verdict.outcome());
    }

    @Test
    void aLimitHoldsForEverySetup() {
        Verdict verdict =
                judge("footprint", Map.of("tickloop-core", new double[] {81}, "tickloop-linux", new double[] {70}));

        assertEquals(Outcome.MISSED, verdict.outcome());
    }

    @Test
    void aTargetWithoutItsPeerIsNotMeasured() {
        assertEquals(
                Outcome.NOT_MEASURED,
                judge("burst", Map.of("tickloop-linux", new double[] {9})).outcome());
    }

    /** The cells of the last line, after the name of its row. */
    private static List<String> figuresOf(Table table) {
        String line = table.render().lines().toList().getLast();
        return Arrays.stream(line.split("\\|", -1))
                .map(String::strip)
                .filter(cell -> !cell.isEmpty())
                .skip(1)
                .toList();
    }

    private static Verdict judge(String name, Map<String, double[]> rounds) {
        RowResult outcome = outcome(name, rounds);
        return Verdict.on(outcome.row().targets().getFirst(), outcome);
    }

    private static RowResult outcome(String name, Map<String, double[]> rounds) {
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
        return new RowResult(row, results);
    }
}
