package io.tickloop.it.backend;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tickloop.it.support.ChildJvm;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The backends in a JVM whose heap is really full. */
@EnabledOnOs(OS.LINUX)
class FullHeapTest {
    /** With these, the heap can be filled to its last 16 bytes, and no allocation is optimized away. */
    private static final List<String> FLAGS = List.of(
            "-Xmx8m", "-XX:+UseSerialGC", "-XX:-UseTLAB", "-XX:MarkSweepDeadRatio=0", "-XX:TieredStopAtLevel=1");

    @Tag("long")
    @ParameterizedTest
    @MethodSource("io.tickloop.it.support.Backends#all")
    void aBackendWakesAndStaysConsistent(String backend) throws Exception {
        expectSilence(ChildJvm.command(FLAGS, FullHeap.class, backend));
    }

    @Test
    void soDoesNioOnJava17(@TempDir Path classes) throws Exception {
        String home = System.getProperty("maven.java.home", "");
        Path release = Path.of(home, "release");
        assumeTrue(
                Files.exists(release) && Files.readString(release).contains("JAVA_VERSION=\"17"),
                "needs Maven on JDK 17");
        String classPath = classes
                + File.pathSeparator
                + ChildJvm.classPath(entry -> entry.matches(".*(event-api|backend-nio).*"));
        String sources = "src/test/java/io/tickloop/it/backend/";
        String[] javac = {
            "--release",
            "17",
            "-proc:none",
            "-cp",
            classPath,
            "-d",
            classes.toString(),
            sources + "FullHeap.java",
            sources + "Probe.java"
        };
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, javac));
        expectSilence(ChildJvm.command(home, FLAGS, classPath, FullHeap.class.getName(), "nio"));
    }

    private static void expectSilence(List<String> command) throws Exception {
        try (var child = new ChildJvm(command)) {
            assertEquals(List.of(), child.finish(0));
        }
    }
}
