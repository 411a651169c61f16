package io.tickloop.stress.races;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.openjdk.jcstress.JCStress;
import org.openjdk.jcstress.Options;
import org.openjdk.jcstress.infra.Status;
import org.openjdk.jcstress.infra.collectors.DiskReadCollector;
import org.openjdk.jcstress.infra.collectors.InProcessCollector;
import org.openjdk.jcstress.infra.collectors.TestResult;

/**
 * Runs the race tests, and leaves jcstress's reports in the working directory. It fails on a forbidden outcome, and
 * also where jcstress itself would pass in silence: when no test matches, none can be scheduled, or one is skipped.
 */
public final class Races {
    private static final String LINUX_ONLY = WakeAgainstClose.class.getSimpleName();

    private Races() {}

    /**
     * Runs the tests.
     *
     * @param arguments {@code short} for the default JIT alone or {@code long} for each JIT mode, the seconds for each
     *     test in each mode, and a regular expression for the tests' names
     */
    public static void main(String[] arguments) {
        System.setProperty("jna.tmpdir", Path.of("").toAbsolutePath().toString()); // Or it unpacks in the home folder.
        try {
            run(options(arguments[0].equals("long"), Double.parseDouble(arguments[1]), arguments[2]));
        } catch (Exception | AssertionError failure) {
            System.out.println("The race tests FAILED: " + failure);
            System.exit(1);
        }
        System.exit(0);
    }

    private static Options options(boolean everyMode, double seconds, String tests) throws IOException {
        boolean linux = System.getProperty("os.name").equals("Linux");
        String filter = linux ? tests : "^(?!.*" + LINUX_ONLY + ").*(" + tests + ")";
        List<String> flags = new ArrayList<>(List.of("-t", filter, "-iters", "1", "-fsm", "1", "-pth", "false"));
        flags.addAll(List.of("-time", Long.toString(Math.round(seconds * 1000))));
        // Each sample has a base of its own, so one stride is enough. Split compilation would reach only the actors.
        flags.addAll(List.of("-strideSize", "512", "-strideCount", "1", "-sc", "false"));
        if (!everyMode) {
            flags.addAll(List.of("-jvmArgs", "-XX:+TieredCompilation"));
        }
        var options = new Options(flags.toArray(String[]::new));
        if (!options.parse()) {
            throw new IllegalArgumentException("jcstress refuses the options " + flags);
        }
        return options;
    }

    private static void run(Options options) throws Exception {
        var harness = new JCStress(options);
        Set<String> tests = harness.getTests();
        if (tests.isEmpty()) {
            throw new AssertionError("no test matches " + options.getTestFilter());
        }
        harness.run();
        Collection<TestResult> results = read(options.getResultFile());
        for (String test : tests) {
            System.out.printf("%,14d samples  %s%n", samples(test, results), test);
        }
        System.out.println("All " + tests.size() + " race tests passed.");
    }

    private static Collection<TestResult> read(String file) throws IOException, ClassNotFoundException {
        if (!Files.exists(Path.of(file))) {
            throw new AssertionError("no test ran, as happens with fewer than two processors");
        }
        var results = new InProcessCollector();
        var reader = new DiskReadCollector(file, results);
        reader.dump();
        reader.close();
        return results.getTestResults();
    }

    private static long samples(String test, Collection<TestResult> results) {
        List<TestResult> own =
                results.stream().filter(result -> result.getName().equals(test)).toList();
        if (own.isEmpty() || own.stream().anyMatch(result -> result.status() != Status.NORMAL)) {
            throw new AssertionError(test + " was skipped");
        }
        return own.stream().mapToLong(TestResult::getTotalCount).sum();
    }
}
