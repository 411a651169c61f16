package io.tickloop.bench.c;

import static java.util.Objects.requireNonNull;

import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Child;
import io.tickloop.bench.measure.Rounds;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.timers.Delays;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The driver for one C library. It is compiled on first use, by {@code cc} or the compiler that {@code CC} names. */
public final class Driver {
    private static final List<String> SOURCES = List.of(
            "driver.c",
            "support.h",
            "peer-libevent.h",
            "peer-libev.h",
            "timers.h",
            "chain.h",
            "proxy.h",
            "libevent-only.h");

    private final String library;
    private final List<String> flags;
    private final String compiler;
    private final Path directory;

    /** Null until the first use. */
    private @Nullable Build build;

    /** The library's version, or why there is no driver. */
    private record Build(boolean succeeded, String text) {}

    Driver(String library, List<String> flags, String compiler, Path directory) {
        this.library = library;
        this.flags = flags;
        this.compiler = compiler;
        this.directory = directory;
    }

    public static Driver libevent(Path directory) {
        List<String> flags = List.of("-DLIBEVENT", "-pthread", "-levent_core", "-levent_pthreads");
        return new Driver("libevent", flags, systemCompiler(), directory);
    }

    public static Driver libev(Path directory) {
        return new Driver("libev", List.of("-fno-strict-aliasing", "-lev"), systemCompiler(), directory);
    }

    private static String systemCompiler() {
        return System.getenv().getOrDefault("CC", "cc");
    }

    public Optional<String> whyUnavailable() {
        return build().succeeded() ? Optional.empty() : Optional.of(build().text());
    }

    public String version() {
        return build().succeeded() ? build().text() : "no " + library;
    }

    public List<Sample> run(String mode, Delays delays, List<Object> workload, Rounds rounds) throws IOException {
        Check.that(build().succeeded(), build().text());
        int warmUp = rounds.warmsUp() ? 1 : 0; // There is no JIT to wait for.
        List<Object> command = new ArrayList<>(
                List.of(executable(), mode, warmUp + rounds.least(), delays.shortest(), delays.spread()));
        command.addAll(workload);
        List<Sample> samples =
                Child.samples(command.stream().map(Object::toString).toList());
        return samples.subList(warmUp, samples.size());
    }

    /** Starts a workload that serves until its standard input ends. */
    public Process serve(String mode, Duration timeout, String... workload) throws IOException {
        Check.that(build().succeeded(), build().text());
        List<String> command = new ArrayList<>(List.of(executable(), mode, "0", Long.toString(timeout.toNanos()), "0"));
        command.addAll(List.of(workload));
        return new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    private Build build() {
        if (build == null) {
            try {
                compile();
                build = new Build(true, Child.output(List.of(executable())).getFirst());
            } catch (IOException failure) {
                build = new Build(
                        false, "it needs Linux, a C compiler and " + library + "-dev (" + gist(failure) + ")");
            }
        }
        return build;
    }

    private static String gist(IOException failure) {
        List<String> lines = String.valueOf(failure.getMessage()).lines().toList();
        return lines.stream().filter(line -> line.contains("error")).findFirst().orElse(lines.getFirst());
    }

    private void compile() throws IOException {
        Files.createDirectories(directory);
        for (String name : SOURCES) {
            try (InputStream source = requireNonNull(Driver.class.getResourceAsStream(name), name)) {
                Files.copy(source, directory.resolve(name), StandardCopyOption.REPLACE_EXISTING);
            }
        }
        List<String> command = new ArrayList<>(List.of(
                compiler,
                "-O2",
                "-g",
                "-o",
                executable(),
                directory.resolve("driver.c").toString()));
        command.addAll(flags);
        Child.output(command);
    }

    private String executable() {
        return directory.resolve(library).toAbsolutePath().toString();
    }
}
