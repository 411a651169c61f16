package io.tickloop.it.exhaustion;

import static io.tickloop.it.support.Refusals.assertContains;

import io.tickloop.it.support.ChildJvm;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Child JVMs whose heap is really full, or would be but for the default submission limit. */
@EnabledOnOs(OS.LINUX)
class RealHeapTest {
    private static void run(String heap, String collector, String backend, String... cases) throws Exception {
        String[] arguments = Stream.concat(Stream.of(backend), Stream.of(cases)).toArray(String[]::new);
        List<String> flags = List.of("-Xmx" + heap, "-XX:+Use" + collector + "GC");
        try (var child = new ChildJvm(ChildJvm.command(flags, HeapProgram.class, arguments))) {
            String output = String.join("\n", child.finish(0));
            Stream.of(cases).forEach(name -> assertContains(output, name + " passed"));
        }
    }

    @ParameterizedTest
    @MethodSource("io.tickloop.it.support.Backends#all")
    @Tag("long")
    void theLoopReportsGoesOnAndCloses(String backend) throws Exception {
        run("24m", "Serial", backend, "task", "close");
    }

    @Tag("long")
    @Test
    void soItDoesUnderG1() throws Exception {
        run("32m", "G1", "nio", "close", "task");
    }

    @Test
    void aCallThatThrowsChangesNothing() throws Exception {
        run("32m", "Serial", "nio", "add", "executor", "periodic");
    }

    @Tag("long")
    @ParameterizedTest
    @MethodSource("io.tickloop.it.support.Backends#all")
    void aFloodIsRefusedBeforeTheSmallestHeapIsFull(String backend) throws Exception {
        run("64m", "G1", backend, "execute", "schedule", "futures");
    }
}
