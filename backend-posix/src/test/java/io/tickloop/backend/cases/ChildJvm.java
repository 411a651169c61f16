package io.tickloop.backend.cases;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a main class of these tests in a JVM of its own, with few descriptors and without the tests' flags. */
final class ChildJvm {
    static final List<String> CLASS_PATH_FLAGS = flagsFor("ALL-UNNAMED");

    private ChildJvm() {}

    static List<String> flagsFor(String module) {
        return List.of("--enable-native-access=" + module, "--add-exports", "java.base/sun.nio.ch=" + module);
    }

    /** Returns all that it printed, on either stream. */
    static String run(List<String> flags, Class<?> main, String argument) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -n 128 && exec \"$@\"", "sh"));
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(flags);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName(), argument));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        Process child = builder.start();
        try {
            String output = new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertEquals(0, child.waitFor(), output);
            return output.strip();
        } finally {
            child.destroyForcibly();
        }
    }
}
