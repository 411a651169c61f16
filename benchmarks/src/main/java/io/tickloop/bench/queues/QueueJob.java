package io.tickloop.bench.queues;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Rounds;
import io.tickloop.bench.measure.Sample;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs one method of {@link QueueBenchmark} as a row, with an iteration for each round.
 *
 * @param round how long an iteration lasts
 */
public record QueueJob(String method, int size, Duration round) {
    public List<Sample> run(String queueName, Rounds rounds) throws IOException {
        // JMH's lock is for the whole machine, and would fail one of two builds that run side by side.
        System.setProperty("jmh.ignoreLock", "true");
        TimeValue time = TimeValue.milliseconds(round.toMillis());
        var options = new OptionsBuilder()
                .include(QueueBenchmark.class.getName() + "." + method)
                .param("queueName", queueName)
                .param("size", Integer.toString(size))
                .forks(0) // The harness has given this contender a process already.
                .warmupIterations(rounds.warmUp())
                .warmupTime(time)
                .measurementIterations(rounds.measured())
                .measurementTime(time)
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build();
        try {
            return new Runner(options)
                    .runSingle().getBenchmarkResults().stream()
                            .flatMap(result -> result.getIterationResults().stream())
                            .map(QueueJob::toSample)
                            .toList();
        } catch (RunnerException failure) {
            throw new IOException("JMH failed", failure);
        }
    }

    private static Sample toSample(IterationResult iteration) {
        Sample sample = Sample.ofTime(iteration.getPrimaryResult().getScore());
        var allocated = iteration.getSecondaryResults().get("gc.alloc.rate.norm");
        return sample.with(Metric.ALLOCATED, allocated == null ? 0 : allocated.getScore());
    }
}
