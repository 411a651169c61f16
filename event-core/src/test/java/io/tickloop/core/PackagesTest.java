package io.tickloop.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the packages of {@code event-core} to their layers, as {@code jdeps} finds them in the compiled classes. */
class PackagesTest {
    private static final String CORE = "io.tickloop.core";
    private static final Path MODULE = Path.of("");
    private static final Pattern USE = Pattern.compile("(io\\.tickloop\\.core\\S*) +-> +(io\\.tickloop\\.core\\S*)");

    /** A package may use only those of lower layers, which leaves no room for a cycle. */
    private static final Map<String, Integer> LAYERS =
            Map.of(CORE, 2, CORE + ".monitor", 1, CORE + ".provider", 1, CORE + ".signal", 1, CORE + ".support", 0);

    @Test
    void eachPackageUsesOnlyThoseBelowIt() throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-verbose:package", "-filter:package"));
        try (Stream<Path> files = Files.walk(MODULE.resolve("target/classes/io"))) {
            files.map(Path::toString).filter(file -> file.endsWith(".class")).forEach(arguments::add);
        }
        var output = new StringWriter();
        java.util.spi.ToolProvider.findFirst("jdeps")
                .orElseThrow()
                .run(new PrintWriter(output), new PrintWriter(output), arguments.toArray(String[]::new));

        Set<String> seen = new HashSet<>();
        for (Matcher use = USE.matcher(output.toString()); use.find(); ) {
            seen.addAll(List.of(use.group(1), use.group(2)));
            assertTrue(LAYERS.get(use.group(1)) > LAYERS.get(use.group(2)), use.group());
        }
        assertEquals(LAYERS.keySet(), seen, output::toString);
    }

    @Test
    void eachPackageSaysWhichThreadMayUseIt() throws IOException {
        for (String name : LAYERS.keySet()) {
            Path folder = MODULE.resolve("src/main/java").resolve(name.replace('.', '/'));
            assertTrue(Files.readString(folder.resolve("package-info.java")).contains("thread"), name);
        }
    }
}
