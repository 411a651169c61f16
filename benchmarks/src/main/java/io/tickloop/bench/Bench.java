package io.tickloop.bench;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.tickloop.bench.plan.Conditions;
import io.tickloop.bench.plan.Contender;
import io.tickloop.bench.plan.Plan;
import io.tickloop.bench.plan.Row;
import io.tickloop.bench.plan.Scale;
import io.tickloop.bench.report.Markdown;
import io.tickloop.bench.report.Report;
import io.tickloop.bench.report.Result;
import io.tickloop.bench.report.RowResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * Runs the rows, each contender in a fresh process, and writes the results to {@code target/results}.
 *
 * <pre>
 * java &#64;benchmarks/target/bench.args io.tickloop.bench.Bench [--rows=A,B] [--peers=A,B] [--rounds=N] [--brief]
 * [--list]
 * </pre>
 *
 * <p>It fails if a contender does, but not for a missed target.
 */
public final class Bench {
    private static final List<String> OPTIONS = List.of("--rows", "--peers", "--rounds", "--brief", "--list");

    private final Options options;
    private final Plan plan;
    private final Selection selection;
    private final Set<String> notices = new LinkedHashSet<>();
    private final long start = System.nanoTime();
    private int trialsBegun;
    private boolean anyFailed;

    Bench(List<String> arguments, Path target) {
        options = Options.parse(arguments, OPTIONS);
        if (!options.words().isEmpty()) {
            throw new UsageException("To choose rows, write --rows=" + String.join(",", options.words()));
        }
        plan = new Plan(options.scale(), target);
        selection = Selection.of(plan.rows(), options.text("--rows"), options.text("--peers"));
    }

    public static void main(String[] arguments) {
        Path target = Options.target();
        System.exit(Command.run(() -> new Bench(List.of(arguments), target).run(target.resolve("results"))));
    }

    boolean run(Path directory) throws IOException {
        if (options.has("--list")) {
            selection.rows().forEach(this::list);
            return true;
        }
        List<String> environment = Environment.describe(plan, options.rounds(Conditions.USUAL));
        System.out.println(Markdown.list(environment));
        if (options.scale() == Scale.BRIEF) {
            notices.add("This was a brief run with small sizes, so its figures mean nothing.");
        }
        List<RowResult> rows = new ArrayList<>();
        for (Row row : selection.rows()) {
            rows.add(runRow(row));
            new Report(environment, rows, List.copyOf(notices)).writeTo(directory);
        }
        if (rows.size() > 1) {
            System.out.println(Markdown.summary(rows) + "## All targets\n\n" + Markdown.targets(rows));
        }
        System.out.println(Markdown.list(List.copyOf(notices))
                + "The tables, the verdicts, the CSV and the chart are in " + directory);
        return !anyFailed;
    }

    private void list(Row row) {
        List<String> names =
                selection.contendersOf(row).stream().map(Contender::name).toList();
        System.out.println(row.name() + ": " + row.description() + "\n    " + String.join(", ", names));
    }

    private RowResult runRow(Row row) {
        System.out.println(Markdown.heading(row));
        List<Result> results = new ArrayList<>();
        for (Contender contender : selection.contendersOf(row)) {
            trialsBegun++;
            runTrial(row, contender).ifPresent(results::add);
        }
        RowResult outcome = new RowResult(row, results);
        System.out.println("\n" + Markdown.figures(outcome) + "\n" + Markdown.targets(List.of(outcome)));
        return outcome;
    }

    private Optional<Result> runTrial(Row row, Contender contender) {
        Optional<String> obstacle = contender.whyUnavailable().get();
        if (obstacle.isPresent()) {
            notices.add(contender.name() + " was left out: " + obstacle.get());
            printProgress(contender, "left out: " + obstacle.get());
            return Optional.empty();
        }
        try {
            Result result = new Result(contender, Fork.run(row, contender, options));
            printProgress(contender, result.headline(row.metric()));
            return Optional.of(result);
        } catch (IOException failure) {
            anyFailed = true;
            notices.add(contender.name() + " FAILED in " + row.name());
            printProgress(contender, "FAILED: " + failure.getMessage());
            return Optional.empty();
        }
    }

    private void printProgress(Contender contender, String outcome) {
        long seconds = NANOSECONDS.toSeconds(System.nanoTime() - start);
        System.out.printf(
                Locale.ROOT,
                "[%d/%d, %d:%02d] %s: %s%n",
                trialsBegun,
                selection.trials(),
                seconds / 60,
                seconds % 60,
                contender.name(),
                outcome);
    }
}
