package io.tickloop.bench;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.plan.Contender;
import io.tickloop.bench.plan.Plan;
import io.tickloop.bench.plan.Row;
import io.tickloop.bench.plan.Scale;
import io.tickloop.bench.report.Report;
import io.tickloop.bench.report.Result;
import io.tickloop.bench.report.RowResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Runs the rows, and writes the results to {@code target/results/results.md}. Each contender gets several new
 * processes, and those of a row take turns, so that a slow spell of the machine falls on all of them.
 *
 * <pre>
 * java &#64;benchmarks/target/bench.args io.tickloop.bench.Bench [--rows=A,B] [--peers=A,B] [--processes=N] [--rounds=N]
 *     [--brief] [--list]
 * </pre>
 *
 * <p>It fails if a contender does.
 */
public final class Bench {
    private static final List<String> OPTIONS =
            List.of("--rows", "--peers", "--processes", "--rounds", "--brief", "--list");

    private final Options options;
    private final Plan plan;
    private final Selection selection;
    private final Set<String> notes = new LinkedHashSet<>();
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
        notes.addAll(Environment.describe(plan, options.processes()));
        if (options.scale() == Scale.BRIEF) {
            notes.add("This was a brief run with small sizes, so its figures mean nothing.");
        }
        Path file = Files.createDirectories(directory).resolve("results.md");
        long start = System.nanoTime();
        List<RowResult> rows = new ArrayList<>();
        for (Row row : selection.rows()) {
            rows.add(runRow(row));
            System.out.print("\n" + rows.getLast().details());
            Files.writeString(file, new Report(List.copyOf(notes), rows).page());
        }
        System.out.println(new Report(List.copyOf(notes), rows).summary());
        System.out.println(
                "That took " + NANOSECONDS.toSeconds(System.nanoTime() - start) + " s. The tables are in " + file);
        return !anyFailed;
    }

    private void list(Row row) {
        List<String> names =
                selection.contendersOf(row).stream().map(Contender::name).toList();
        System.out.println(row.name() + ": " + row.description() + "\n    " + String.join(", ", names));
    }

    private RowResult runRow(Row row) {
        long start = System.nanoTime();
        List<Result> results = new ArrayList<>();
        for (Contender contender : selection.contendersOf(row)) {
            contender
                    .whyUnavailable()
                    .get()
                    .ifPresentOrElse(
                            obstacle -> note(contender.name() + " was left out: " + obstacle),
                            () -> results.add(new Result(contender, new ArrayList<>())));
        }
        for (int process = 0; process < options.processes(); process++) {
            results.removeIf(result -> !addProcess(row, result));
        }
        return new RowResult(row, results, Duration.ofNanos(System.nanoTime() - start));
    }

    /** Returns whether it succeeded. */
    private boolean addProcess(Row row, Result result) {
        Contender contender = result.contender();
        long start = System.nanoTime();
        try {
            List<Sample> samples = Fork.run(row, contender, options);
            result.processes().add(samples);
            String figure = new Result(contender, List.of(samples)).headline(row.metric());
            double seconds = (System.nanoTime() - start) / 1e9;
            System.out.printf(Locale.ROOT, "%s, %s: %s (%.1f s)%n", row.name(), contender.name(), figure, seconds);
            return true;
        } catch (IOException failure) {
            anyFailed = true;
            note(contender.name() + " FAILED in " + row.name());
            System.out.println(failure.getMessage());
            return false;
        }
    }

    private void note(String note) {
        notes.add(note);
        System.out.println(note);
    }
}
