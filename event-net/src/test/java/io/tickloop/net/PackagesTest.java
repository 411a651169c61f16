package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PackagesTest {
    private static final String NET = "io.tickloop.net";

    /** A package may use only those before it, which leaves no room for a cycle. */
    private static final List<String> LAYERS = List.of(
            NET + ".report",
            NET + ".time",
            NET + ".buffer",
            NET + ".socket",
            NET + ".kernel",
            NET + ".certificate",
            NET + ".transport",
            NET);

    @Test
    void eachPackageUsesOnlyThoseBelowIt() throws IOException {
        var output = new StringWriter();
        try (Stream<Path> files = Files.walk(Path.of("target/classes/io"))) {
            String[] arguments = Stream.concat(
                            Stream.of("-verbose:package", "-filter:package"),
                            files.map(Path::toString).filter(file -> file.endsWith(".class")))
                    .toArray(String[]::new);
            ToolProvider.findFirst("jdeps")
                    .orElseThrow()
                    .run(new PrintWriter(output), new PrintWriter(output), arguments);
        }

        Set<String> seen = new HashSet<>();
        Matcher use =
                Pattern.compile("(%1$s\\S*) +-> +(%1$s\\S*)".formatted(NET)).matcher(output.toString());
        while (use.find()) {
            seen.addAll(List.of(use.group(1), use.group(2)));
            assertTrue(LAYERS.indexOf(use.group(1)) > LAYERS.indexOf(use.group(2)), use.group());
        }
        assertEquals(Set.copyOf(LAYERS), seen, output::toString);
    }
}
