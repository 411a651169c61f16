package io.tickloop.it.support;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A JVM that a test starts, with its output and errors as one stream. Closing it ends the process. */
public final class ChildJvm implements AutoCloseable {
    public static final List<String> NATIVE_FLAGS =
            List.of("--enable-native-access=ALL-UNNAMED", "--add-exports=java.base/sun.nio.ch=ALL-UNNAMED");

    private final Process process;
    private final BufferedReader output;

    public ChildJvm(List<String> command) throws IOException {
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        process = builder.start();
        output = process.inputReader();
    }

    /** The command that runs a main class on this test's JDK and class path, with the native backends enabled. */
    public static List<String> command(List<String> flags, Class<?> main, String... arguments) {
        List<String> all = Stream.concat(NATIVE_FLAGS.stream(), flags.stream()).toList();
        return command(System.getProperty("java.home"), all, classPath(entry -> true), main.getName(), arguments);
    }

    public static List<String> command(
            String javaHome, List<String> flags, String classPath, String main, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(javaHome, "bin", "java").toString());
        command.addAll(flags);
        command.addAll(List.of("-cp", classPath, main));
        command.addAll(List.of(arguments));
        return command;
    }

    public static String classPath(Predicate<String> keep) {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(keep)
                .collect(Collectors.joining(File.pathSeparator));
    }

    public Process process() {
        return process;
    }

    public String readLine() throws IOException {
        return output.readLine();
    }

    /** Waits for the end, checks the exit code and returns the rest of the output. */
    public List<String> finish(int exitCode) throws InterruptedException {
        List<String> rest = output.lines().toList();
        assertEquals(exitCode, process.waitFor(), () -> String.join("\n", rest));
        return rest;
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
