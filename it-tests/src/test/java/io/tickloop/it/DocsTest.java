package io.tickloop.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.it.support.ChildJvm;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the manual from rotting: its Java samples compile for Java 17, and its links lead somewhere. */
class DocsTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern SAMPLE = Pattern.compile("```java\\R(.*?)```", Pattern.DOTALL);
    private static final Pattern TYPE = Pattern.compile("^(?:public )?(?:final )?class (\\w+)", Pattern.MULTILINE);
    private static final Pattern LINK = Pattern.compile("]\\(([^)#:]*)(?:#([^)]+))?\\)");

    /** The project consumers/projects/frameworks compiles and runs this page's samples, since it has the libraries. */
    private static final Path FRAMEWORKS = ROOT.resolve("docs/frameworks.md");

    /** What a sample that has no imports of its own may take for granted. */
    private static final String IMPORTS = """
            import static java.nio.charset.StandardCharsets.*;
            import static org.junit.jupiter.api.Assertions.*;
            import io.tickloop.*;
            import io.tickloop.net.*;
            import io.tickloop.spi.*;
            import io.tickloop.testkit.*;
            import io.tickloop.timer.heap.*;
            import java.io.*;
            import java.net.*;
            import java.nio.*;
            import java.nio.channels.*;
            import java.nio.file.*;
            import java.time.*;
            import java.util.*;
            import java.util.concurrent.*;
            import java.util.concurrent.atomic.*;
            """;

    static List<Path> pages() throws IOException {
        try (Stream<Path> top = Files.list(ROOT);
                Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(top, docs)
                    .filter(path -> path.toString().endsWith(".md"))
                    .sorted()
                    .toList();
        }
    }

    @Test
    void theSamplesCompile(@TempDir Path folder) throws IOException {
        List<String> sources = new ArrayList<>();
        for (Path page : pages()) {
            if (page.equals(FRAMEWORKS)) {
                continue;
            }
            Matcher sample = SAMPLE.matcher(Files.readString(page));
            while (sample.find()) {
                String name = page.getFileName().toString().replaceAll("\\W", "_") + sources.size();
                sources.add(write(folder, name, sample.group(1)).toString());
            }
        }
        assertTrue(sources.size() > 10, "the samples were not found");
        List<String> options = List.of("--release", "17", "-proc:none", "-cp", ChildJvm.classPath(entry -> true));
        var output = new ByteArrayOutputStream();
        int result = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        output,
                        output,
                        Stream.concat(options.stream(), sources.stream()).toArray(String[]::new));
        assertEquals(0, result, () -> output.toString(UTF_8));
    }

    private static Path write(Path folder, String name, String sample) throws IOException {
        Matcher type = TYPE.matcher(sample);
        if (type.find() && sample.strip().endsWith("}")) {
            String imports = sample.startsWith("import ") ? "" : IMPORTS;
            return Files.writeString(folder.resolve(type.group(1) + ".java"), imports + sample);
        }
        String wrapped = "class " + name + " { void sample(EventBase base, SocketChannel channel) throws Exception {\n"
                + sample + "}}";
        return Files.writeString(folder.resolve(name + ".java"), IMPORTS + wrapped);
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadSomewhere(Path page) throws IOException {
        Matcher link = LINK.matcher(Files.readString(page));
        while (link.find()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertTrue(Files.exists(target), link::group);
            assertTrue(link.group(2) == null || anchors(target).contains(link.group(2)), link::group);
        }
    }

    private static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }
}
