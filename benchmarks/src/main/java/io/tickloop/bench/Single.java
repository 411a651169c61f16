package io.tickloop.bench;

import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.plan.Contender;
import io.tickloop.bench.plan.Plan;
import io.tickloop.bench.plan.Row;
import io.tickloop.bench.report.Result;
import io.tickloop.bench.report.RowResult;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * Runs one contender of one row in this process, which suits a profiler.
 *
 * <pre>java &#64;benchmarks/target/bench.args io.tickloop.bench.Single ROW CONTENDER [--rounds=N] [--brief] [--samples]</pre>
 *
 * <p>{@link Bench} adds {@code -XX:+AlwaysPreTouch} in rows that allocate much. With {@code --samples} it prints the
 * raw figures of each round, in place of a table.
 */
public final class Single {
    private Single() {}

    public static void main(String[] arguments) {
        int status =
                Command.run(() -> run(Options.parse(List.of(arguments), List.of("--rounds", "--brief", "--samples"))));
        System.exit(status);
    }

    private static boolean run(Options options) throws IOException {
        if (options.words().size() != 2) {
            throw new UsageException("Name a row and a contender, as in: reset-1m tickloop-core");
        }
        Row row =
                Names.one("row", options.words().get(0), new Plan(options.scale(), Options.target()).rows(), Row::name);
        Contender contender = Names.one("contender", options.words().get(1), row.contenders(), Contender::name);
        // Asking whether the contender is available would load its classes, which some rows time.
        long start = System.nanoTime();
        List<Sample> samples = contender.trial().run(options.rounds(row));
        if (options.has("--samples")) {
            samples.forEach(sample -> System.out.println(sample.toLine()));
        } else {
            List<Result> results = List.of(new Result(contender, List.of(samples)));
            System.out.print(new RowResult(row, results, Duration.ofNanos(System.nanoTime() - start)).details());
        }
        return true;
    }
}
