package io.tickloop.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Exports;
import java.lang.module.ModuleDescriptor.Provides;
import java.lang.module.ModuleDescriptor.Requires;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the compiled module descriptors to the directions in which modules may depend on each other. */
class ModulesTest {
    private static final String API = "io.tickloop.api";
    private static final String CORE = "io.tickloop.core";
    private static final String NET = "io.tickloop.net";
    private static final String NETTY = "io.tickloop.netty";
    private static final String TESTKIT = "io.tickloop.testkit";
    private static final String HEAP = "io.tickloop.timer.heap";
    private static final String COMMON = "io.tickloop.timer.common";
    private static final String WHEEL = "io.tickloop.timer.wheel";
    private static final String NIO = "io.tickloop.backend.nio";
    private static final String POSIX = "io.tickloop.backend.posix";
    private static final String EPOLL = "io.tickloop.backend.epoll";
    private static final String POLL = "io.tickloop.backend.poll";

    private static final String SERVICES = "META-INF/services/";

    /** All that each module may require of the others. Nothing requires the core, and it requires no provider. */
    private static final Map<String, Set<String>> DIRECTIONS = Map.ofEntries(
            Map.entry(API, Set.of()),
            Map.entry(CORE, Set.of(API)),
            Map.entry(NET, Set.of(API)),
            Map.entry(NETTY, Set.of(API)),
            Map.entry(TESTKIT, Set.of(API)),
            Map.entry(HEAP, Set.of(API)),
            Map.entry(COMMON, Set.of(API)),
            Map.entry(WHEEL, Set.of(API, HEAP)),
            Map.entry(NIO, Set.of(API)),
            Map.entry(POSIX, Set.of(API)),
            Map.entry(EPOLL, Set.of(API, POSIX)),
            Map.entry(POLL, Set.of(API, POSIX)));

    private static final Map<String, ModuleReference> MODULES = Stream.of(
                    System.getProperty("java.class.path").split(File.pathSeparator))
            .map(Path::of)
            .filter(ModulesTest::mayBeOurs)
            .flatMap(entry -> ModuleFinder.of(entry).findAll().stream())
            .filter(module -> isOurs(module.descriptor().name()))
            .collect(toMap(module -> module.descriptor().name(), module -> module));

    @Test
    void everyModuleHasItsDirections() {
        assertEquals(DIRECTIONS.keySet(), MODULES.keySet());
    }

    @ParameterizedTest
    @MethodSource("modules")
    void requiresOnlyWhatLiesBelowIt(String module) {
        Set<String> ours = descriptor(module).requires().stream()
                .map(Requires::name)
                .filter(ModulesTest::isOurs)
                .collect(toSet());
        assertEquals(DIRECTIONS.get(module), ours);
    }

    @ParameterizedTest
    @ValueSource(strings = {API, NET, HEAP, COMMON, WHEEL, NIO, POSIX, EPOLL, POLL})
    void needsNoLibraryAtRunTime(String module) {
        assertEquals(Set.of("java.base"), othersNeededAtRunTime(module));
    }

    @Test
    void theCoreNeedsTwoLibrariesAndNoFlightRecorder() {
        assertEquals(
                Set.of("java.base", "jdk.unsupported", "org.jctools.core", "org.slf4j"), othersNeededAtRunTime(CORE));
    }

    @Test
    void theNettyTimerNeedsOnlyNettyCommon() {
        assertEquals(Set.of("java.base", "io.netty.common"), othersNeededAtRunTime(NETTY));
    }

    @Test
    void posixExportsItsInsidesOnlyToTheTwoNativeBackends() {
        assertEquals(
                Map.of(POSIX, Set.of(EPOLL, POLL), POSIX + ".spi", Set.of()),
                descriptor(POSIX).exports().stream().collect(toMap(Exports::source, Exports::targets)));
    }

    @Test
    void theTestkitNeedsNoJUnitForVirtualTime() {
        assertEquals(Set.of("java.base"), othersNeededAtRunTime(TESTKIT));
    }

    @ParameterizedTest
    @ValueSource(strings = {CORE, NIO, EPOLL, POLL, COMMON, WHEEL})
    void exportsAndOpensNothing(String module) {
        assertEquals(Set.of(), descriptor(module).exports());
        assertEquals(Set.of(), descriptor(module).opens());
    }

    @ParameterizedTest
    @MethodSource("modules")
    void providesTheSameOnTheModulePathAndTheClassPath(String module) throws IOException {
        Map<String, List<String>> declared =
                descriptor(module).provides().stream().collect(toMap(Provides::service, Provides::providers));
        assertEquals(declared, serviceFiles(module));
    }

    static Set<String> modules() {
        return DIRECTIONS.keySet();
    }

    private static boolean isOurs(String module) {
        return module.startsWith("io.tickloop.");
    }

    /** A module is a folder of classes before the package phase, and a jar from then on. */
    private static boolean mayBeOurs(Path entry) {
        return Files.exists(entry.resolve("module-info.class"))
                || entry.getFileName().toString().matches("(event|timer|backend|netty-timer)-.*\\.jar");
    }

    private static ModuleDescriptor descriptor(String module) {
        return MODULES.get(module).descriptor();
    }

    private static Set<String> othersNeededAtRunTime(String module) {
        return descriptor(module).requires().stream()
                .filter(requires -> !requires.modifiers().contains(Requires.Modifier.STATIC))
                .map(Requires::name)
                .filter(name -> !isOurs(name))
                .collect(toSet());
    }

    private static Map<String, List<String>> serviceFiles(String module) throws IOException {
        Map<String, List<String>> providers = new HashMap<>();
        try (ModuleReader reader = MODULES.get(module).open();
                Stream<String> resources = reader.list()) {
            for (String file :
                    resources.filter(name -> name.matches(SERVICES + ".+")).toList()) {
                try (InputStream content = reader.open(file).orElseThrow()) {
                    providers.put(
                            file.substring(SERVICES.length()),
                            new String(content.readAllBytes(), UTF_8).lines().toList());
                }
            }
        }
        return providers;
    }
}
