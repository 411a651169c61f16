package io.tickloop.it.recipes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.EventBase;
import io.tickloop.it.support.ChildJvm;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;

/** A sample of docs/recipes.md, compiled for Java 17 from the page's text. All are compiled together, once. */
final class Sample {
    private static final Pattern BLOCK = Pattern.compile("```java\\R(.*?)```", Pattern.DOTALL);
    private static final Pattern CLASS = Pattern.compile("^class (\\w+)", Pattern.MULTILINE);
    private static final Pattern VARIABLE = Pattern.compile("^[\\w<>]+ (\\w+) = ", Pattern.MULTILINE);

    static final Map<Place, Sample> ALL = compilePage();

    private final Class<?> type;

    /** Where a sample stands in the page. */
    record Place(String heading, int number) {
        static Place of(Recipe recipe) {
            return new Place(recipe.value(), recipe.sample());
        }
    }

    private Sample(Class<?> type) {
        this.type = type;
    }

    /** Runs a sample that consists of statements, and returns its variables by name. */
    Map<?, ?> run(EventBase base, Consumer<Object> printed) throws Exception {
        return (Map<?, ?>) call(null, "run", base, printed);
    }

    /** Calls the one constructor of a sample that is a class. */
    Object create(Object... arguments) throws Exception {
        Constructor<?> constructor = type.getDeclaredConstructors()[0];
        constructor.setAccessible(true);
        return constructor.newInstance(arguments);
    }

    /** Calls a method of the sample's class. The target of a static one is null. */
    Object call(Object target, String name, Object... arguments) throws Exception {
        Method method = Arrays.stream(type.getDeclaredMethods())
                .filter(candidate -> candidate.getName().equals(name))
                .findFirst()
                .orElseThrow(() -> new NoSuchMethodException(name));
        method.setAccessible(true);
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause() instanceof Exception cause ? cause : thrown;
        }
    }

    Object field(Object target, String name) throws ReflectiveOperationException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(target);
    }

    private static Map<Place, Sample> compilePage() {
        try {
            Path folder = Files.createDirectories(Path.of("target", "recipes"));
            List<String> arguments = new ArrayList<>(List.of("--release", "17", "-proc:none"));
            arguments.addAll(List.of("-cp", ChildJvm.classPath(entry -> true)));
            Map<Place, String> names = new HashMap<>();
            for (String section :
                    Files.readString(Path.of("..", "docs", "recipes.md")).split("\\R## ", -1)) {
                String heading = section.lines().findFirst().orElseThrow();
                Matcher block = BLOCK.matcher(section);
                for (int number = 1; block.find(); number++) {
                    Matcher declared = CLASS.matcher(block.group(1));
                    boolean isClass = declared.find();
                    String name = isClass ? declared.group(1) : "Statements" + names.size();
                    String source = isClass ? block.group(1) : wrap(name, block.group(1));
                    arguments.add(Files.writeString(folder.resolve(name + ".java"), source)
                            .toString());
                    names.put(new Place(heading, number), name);
                }
            }
            var output = new ByteArrayOutputStream();
            int result =
                    ToolProvider.getSystemJavaCompiler().run(null, output, output, arguments.toArray(String[]::new));
            assertEquals(0, result, () -> output.toString(UTF_8));
            return load(folder, names);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } catch (ClassNotFoundException failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** Makes a method of statements. Its parameter {@code System} hides the class, so that the test gets the output. */
    private static String wrap(String name, String statements) {
        String variables = VARIABLE.matcher(statements)
                .results()
                .map(variable -> '"' + variable.group(1) + "\", " + variable.group(1))
                .collect(joining(", "));
        return """
                import io.tickloop.*;
                import java.time.*;
                import java.util.*;
                import java.util.concurrent.*;
                import java.util.function.*;

                class %s {
                    static class Console {
                        final Console out = this;
                        Consumer<Object> lines;

                        void println(Object line) {
                            lines.accept(line);
                        }
                    }

                    static Map<String, Object> run(EventBase base, Consumer<Object> lines) throws Exception {
                        Console console = new Console();
                        console.lines = lines;
                        return statements(base, console);
                    }

                    static Map<String, Object> statements(EventBase base, Console System) throws Exception {
                        %s
                        return Map.of(%s);
                    }
                }
                """.formatted(name, statements, variables);
    }

    private static Map<Place, Sample> load(Path folder, Map<Place, String> names)
            throws IOException, ClassNotFoundException {
        var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, Sample.class.getClassLoader());
        Map<Place, Sample> samples = new HashMap<>();
        for (Map.Entry<Place, String> name : names.entrySet()) {
            samples.put(name.getKey(), new Sample(loader.loadClass(name.getValue())));
        }
        return Map.copyOf(samples);
    }
}
