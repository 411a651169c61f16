package io.tickloop.bench.measure;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each round lasts a second on a clock of the test's own, and reports its number. */
class RoundsTest {
    private static final Rounds TWO_SECONDS = new Rounds(1, Duration.ofSeconds(2), Duration.ofSeconds(5));

    private int roundsRun;
    private long compilingMillis;

    @Test
    void theFirstQuietRoundsCount() throws IOException {
        assertEquals(List.of(5.0, 6.0), figures(Metric.TIME, run(TWO_SECONDS, 900, 300, 0, 50, 5, 5)));
    }

    @Test
    void theFirstRoundNeverCounts() throws IOException {
        assertEquals(List.of(2.0, 3.0, 4.0), figures(Metric.TIME, run(TWO_SECONDS.atLeast(3), 0, 0, 0, 0)));
    }

    @Test
    void aJitThatStaysBusyEndsTheWarmUpAtItsLimitAndIsReported() throws IOException {
        List<Sample> samples = run(TWO_SECONDS, 200, 200, 200, 200, 200, 200, 200);

        assertEquals(List.of(6.0, 7.0), figures(Metric.TIME, samples));
        assertEquals(List.of(20.0, 20.0), figures(Metric.JIT, samples));
    }

    private List<Sample> run(Rounds rounds, long... compilingInEachRound) throws IOException {
        Workload workload = () -> {
            compilingMillis += compilingInEachRound[roundsRun];
            roundsRun++;
            return Sample.ofTime(roundsRun);
        };
        return rounds.onceWarm(workload, () -> new Rounds.Moment(SECONDS.toNanos(roundsRun), compilingMillis));
    }

    private static List<Double> figures(Metric metric, List<Sample> samples) {
        return samples.stream().map(sample -> sample.values().get(metric)).toList();
    }
}
