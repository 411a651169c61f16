package io.tickloop.bench;

import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.plan.Contender;
import io.tickloop.bench.plan.Plan;
import io.tickloop.bench.plan.Row;
import io.tickloop.bench.report.Markdown;
import io.tickloop.bench.report.Result;
import io.tickloop.bench.report.RowResult;
import java.io.IOException;
import java.util.List;

/**
 * Runs one contender of one row in this process, which suits a profiler.
 *
 * <pre>java &#64;benchmarks/target/bench.args io.tickloop.bench.Single ROW CONTENDER [--rounds=N] [--brief] [--samples]</pre>
 *
 * <p>A {@code pause} row needs more JVM flags, and says which. With {@code --samples} it prints the raw figures of each
 * round, in place of a table.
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
            throw new UsageException("Name a row and a contender, as in: reset-1m tickloop-linux");
        }
        Row row =
                Names.one("row", options.words().get(0), new Plan(options.scale(), Options.target()).rows(), Row::name);
        Contender contender = Names.one("contender", options.words().get(1), row.contenders(), Contender::name);
        contender.whyUnavailable().get().ifPresent(reason -> {
            throw new UsageException(contender.name() + " cannot run: " + reason);
        });
        List<String> flags = options.jvmFlags(row.conditions());
        if (!Fork.flags().containsAll(flags)) {
            throw new UsageException(row.name() + " needs these flags after bench.args: " + String.join(" ", flags));
        }
        List<Sample> samples = contender.trial().run(options.rounds(row.conditions()));
        if (options.has("--samples")) {
            samples.forEach(sample -> System.out.println(sample.toLine()));
        } else {
            System.out.print(Markdown.figures(new RowResult(row, List.of(new Result(contender, samples)))));
        }
        return true;
    }
}
