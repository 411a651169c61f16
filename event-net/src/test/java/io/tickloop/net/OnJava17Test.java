package io.tickloop.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectPackage;

import io.tickloop.it.support.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Runs the tests of this module on Java 17, since each JDK has a TLS engine and channels of its own. */
class OnJava17Test {

    private static final String NO_JDK = "There is no JDK 17 beside the others: install one, or set JAVA17_HOME to it";

    @Test
    @Tag("long")
    @Timeout(300)
    void theTestsPass() throws Exception {
        Optional<Path> found = findJdk17();
        assertTrue(found.isPresent() || System.getenv("CI") == null, NO_JDK);
        assumeTrue(found.isPresent(), NO_JDK);
        String home = found.orElseThrow().toString();
        String classPath = ChildJvm.classPath(entry -> !entry.matches(".*backend-(epoll|poll|posix).*"));
        List<String> flags = List.of("-XX:+UseSerialGC");
        try (var child = new ChildJvm(ChildJvm.command(home, flags, classPath, Main.class.getName()))) {
            List<String> output = child.finish(0);
            assertTrue(output.get(output.size() - 1).matches("\\d{3,} passed on Java 17"), output::toString);
        }
    }

    /**
     * Looks at {@code JAVA17_HOME}, the JDKs that run Maven and the tests, and the neighbours of those and of
     * {@code java}.
     */
    private static Optional<Path> findJdk17() throws IOException {
        List<Path> homes = Stream.of(
                        System.getenv("JAVA17_HOME"),
                        System.getProperty("maven.java.home"),
                        System.getProperty("java.home"))
                .filter(Objects::nonNull)
                .map(Path::of)
                .collect(Collectors.toCollection(ArrayList::new));
        for (String folder : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
            if (Files.exists(Path.of(folder, "java"))) {
                homes.add(Path.of(folder, "java").toRealPath().getParent().getParent());
            }
        }
        for (Path home : List.copyOf(homes)) {
            if (Files.isDirectory(home) && home.getParent() != null) {
                try (Stream<Path> neighbours = Files.list(home.getParent())) {
                    neighbours.forEach(homes::add);
                }
            }
        }
        for (Path home : homes) {
            Path release = home.resolve("release");
            if (Files.isRegularFile(release) && Files.readString(release).contains("JAVA_VERSION=\"17")) {
                return Optional.of(home);
            }
        }
        return Optional.empty();
    }

    static final class Main {
        private Main() {}

        public static void main(String[] arguments) {
            var request = LauncherDiscoveryRequestBuilder.request()
                    .selectors(selectPackage(Main.class.getPackageName()))
                    .filters(TagFilter.excludeTags("long"))
                    .configurationParameter("junit.jupiter.execution.timeout.default", "60s")
                    .configurationParameter("junit.jupiter.execution.timeout.thread.mode.default", "SEPARATE_THREAD")
                    .build();
            var listener = new SummaryGeneratingListener();
            LauncherFactory.create().execute(request, listener);
            TestExecutionSummary summary = listener.getSummary();
            summary.printFailuresTo(new PrintWriter(System.out, true, UTF_8), 12);
            System.out.println(summary.getTestsSucceededCount() + " passed on Java "
                    + Runtime.version().feature());
            System.exit(summary.getTotalFailureCount() == 0 ? 0 : 1);
        }
    }
}
