package io.tickloop.bench.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.plan.Plan;
import io.tickloop.bench.plan.Row;
import io.tickloop.bench.plan.Scale;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportTest {
    private static final List<Row> ROWS = new Plan(Scale.BRIEF, Path.of("unused")).rows();

    private static final Report EXPIRY = report(
            "expire-1m",
            Map.of(
                    "tickloop-core", List.of(100.0, 400.0, 200.0),
                    "tickloop-heap", List.of(50.0, 50.0, 50.0),
                    "netty-epoll", List.of(500.0, 400.0, 800.0),
                    "scheduled-thread-pool", List.of(900.0, 100.0, 900.0),
                    "libev", List.of(1.0, 1.0, 1.0)));

    @Test
    void theMainTableSetsTheDefaultAgainstTheBestMedianThoughAVariantIsFaster() {
        assertEquals(
                List.of(
                        "200 ns",
                        "2.50 (1.00-8.00)",
                        "-",
                        "-",
                        "500 ns, netty-epoll (not all peers ran)",
                        "1.00 ns, libev"),
                lastCells(EXPIRY.everyRow()));
    }

    @Test
    void aModuleIsComparedWithTheOneThatItsRowNames() {
        assertEquals(
                List.of("200 ns, tickloop-core", "50.0 ns, tickloop-heap", "0.25 (0.13-0.50)"),
                lastCells(EXPIRY.options()));
    }

    @Test
    void aLowerRateLoses() {
        Report burst = report(
                "burst",
                Map.of(
                        "tickloop-core",
                        List.of(8.0),
                        "netty-epoll",
                        List.of(10.0),
                        "hashed-wheel-timer",
                        List.of(2.0)));

        assertEquals("0.80", lastCells(burst.everyRow()).get(1));
    }

    @Test
    void theShortTableHasAColumnForEachScheduler() {
        assertEquals(List.of("200 ns", "", "500 ns", "900 ns", "", ""), lastCells(Glance.of(EXPIRY.rows())));
    }

    @Test
    void theShortTableNamesOnlyRowsThatExist() {
        assertTrue(ROWS.stream().map(Row::name).toList().containsAll(Glance.TITLES.keySet()));
    }

    @Test
    void theSpreadIsBetweenProcessesButACountIsOfAllRounds() {
        Result result = new Result(
                ROWS.getFirst().contenders().getFirst(), List.of(rounds(1, 20, 300), rounds(40), rounds(10, 10, 0)));

        assertEquals("20.0 ns (10.0-40.0)", result.withSpread(Metric.CPU));
        assertEquals("381", result.headline(Metric.EARLY));
    }

    private static List<Sample> rounds(double... values) {
        return Arrays.stream(values)
                .mapToObj(value -> new Sample(Map.of(Metric.CPU, value, Metric.RATE, value, Metric.EARLY, value)))
                .toList();
    }

    /** The cells of the last line, after the name of its row. */
    private static List<String> lastCells(Table table) {
        String[] cells = table.render().lines().toList().getLast().split("\\|", -1);
        return Arrays.stream(cells, 2, cells.length - 1).map(String::strip).toList();
    }

    private static Report report(String name, Map<String, List<Double>> processes) {
        Row row = ROWS.stream()
                .filter(candidate -> candidate.name().equals(name))
                .findFirst()
                .orElseThrow();
        List<Result> results = row.contenders().stream()
                .filter(contender -> processes.containsKey(contender.name()))
                .map(contender -> new Result(
                        contender,
                        processes.get(contender.name()).stream()
                                .map(ReportTest::rounds)
                                .toList()))
                .toList();
        return new Report(List.of(), List.of(new RowResult(row, results, Duration.ZERO)));
    }
}
