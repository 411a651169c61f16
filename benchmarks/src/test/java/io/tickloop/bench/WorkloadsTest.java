package io.tickloop.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Rounds;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.plan.Contender;
import io.tickloop.bench.plan.Plan;
import io.tickloop.bench.plan.Row;
import io.tickloop.bench.plan.Scale;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs every contender of every row with small sizes. The workloads throw if their work was not done. */
class WorkloadsTest {
    @TestFactory
    Stream<DynamicTest> theFirstContenderOfEachRowDoesItsWork(@TempDir Path target) {
        return tests(target, contenders -> contenders.limit(1));
    }

    @Tag("long")
    @TestFactory
    Stream<DynamicTest> everyOtherContenderDoesItsWork(@TempDir Path target) {
        return tests(target, contenders -> contenders.skip(1));
    }

    private static Stream<DynamicTest> tests(Path target, UnaryOperator<Stream<Contender>> choice) {
        return new Plan(Scale.BRIEF, target).rows().stream().flatMap(row -> choice.apply(row.contenders().stream())
                .map(contender -> dynamicTest(row.name() + " " + contender.name(), () -> run(row, contender))));
    }

    private static void run(Row row, Contender contender) throws IOException {
        contender.whyUnavailable().get().ifPresent(reason -> abort(reason));
        List<Sample> samples = contender.trial().run(Rounds.FIRST.atLeast(2));
        assertEquals(2, samples.size());
        for (Sample sample : samples) {
            row.figures()
                    .forEach(
                            metric -> assertTrue(Double.isFinite(sample.values().get(metric)), sample::toLine));
            assertEquals(sample, Sample.parse(sample.toLine()));
            if (contender.side().isTickloop()) {
                assertEquals(0, sample.values().getOrDefault(Metric.EARLY, 0.0));
            }
        }
    }
}
