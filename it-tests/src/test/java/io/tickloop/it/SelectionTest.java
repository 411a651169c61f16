package io.tickloop.it;

import static io.tickloop.it.support.Refusals.assertContains;
import static io.tickloop.it.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tickloop.BackendInfo;
import io.tickloop.EventBase;
import io.tickloop.Feature;
import io.tickloop.Interest;
import io.tickloop.backend.nio.NioBackendProvider;
import io.tickloop.it.support.ChildJvm;
import io.tickloop.it.support.LoopTest;
import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import java.io.File;
import java.io.IOException;
import java.nio.channels.Pipe;
import java.nio.channels.SelectableChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Which backend and timer queue a base gets, in this JVM and in others that are set up differently. */
@EnabledOnOs(OS.LINUX)
class SelectionTest extends LoopTest {
    /** A source file, so that it also runs on Java 17. */
    private static final String PROGRAM = """
            import io.tickloop.EventBase;

            public class Program {
                public static void main(String[] arguments) {
                    try (EventBase base = EventBase.create()) {
                        base.schedule(java.time.Duration.ofMillis(1), () ->
                                System.out.println(base.backendName() + ": " + base.backendReason()));
                        base.run();
                    } catch (IllegalStateException refusal) {
                        System.out.println("refused: " + refusal.getMessage());
                    }
                }
            }
            """;

    @TempDir
    static Path folder;

    @BeforeAll
    static void compileProgram() throws IOException {
        String source =
                Files.writeString(folder.resolve("Program.java"), PROGRAM).toString();
        String classPath = ChildJvm.classPath(entry -> true);
        assertEquals(
                0,
                ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "--release", "17", "-cp", classPath, source));
    }

    @Override
    protected String backend() {
        return "epoll";
    }

    /** Runs the program without some modules. One line of output also shows that the JVM gave no warning. */
    private String run(String javaHome, List<String> flags, String... without) throws Exception {
        String classPath = folder
                + File.pathSeparator
                + ChildJvm.classPath(entry -> Stream.of(without).noneMatch(entry::contains));
        List<String> output = closeLater(new ChildJvm(ChildJvm.command(javaHome, flags, classPath, "Program")))
                .finish(0);
        assertEquals(1, output.size(), output::toString);
        return output.getFirst();
    }

    private String run(List<String> flags, String... without) throws Exception {
        return run(System.getProperty("java.home"), flags, without);
    }

    private static List<String> nativeFlagsAnd(String flag) {
        return Stream.concat(ChildJvm.NATIVE_FLAGS.stream(), Stream.of(flag)).toList();
    }

    @Test
    void withTheFlagsItIsEpollEvenWhereUnsafeIsDenied() throws Exception {
        assertEquals("epoll: the highest rank that opens", run(nativeFlagsAnd("--sun-misc-unsafe-memory-access=deny")));
    }

    @Test
    void withoutAFlagItIsNioAndTheReasonNamesThatFlag() throws Exception {
        assertContains(
                run(List.of()), "nio: ", "passed over epoll", "--enable-native-access=ALL-UNNAMED", "--add-exports");
        assertContains(run(ChildJvm.NATIVE_FLAGS.subList(0, 1)), "nio: ", "sun.nio.ch=ALL-UNNAMED");
        assertContains(run(ChildJvm.NATIVE_FLAGS.subList(1, 2)), "nio: ", "--enable-native-access");
    }

    @Test
    void onJava17ItIsNioWithTheNativeJarsPresent() throws Exception {
        String home = System.getProperty("maven.java.home", "");
        Path release = Path.of(home, "release");
        assumeTrue(
                Files.exists(release) && Files.readString(release).contains("JAVA_VERSION=\"17"),
                "needs Maven on JDK 17");
        assertContains(run(home, List.of()), "nio: ", "Epoll", "newer Java than this Java 17");
        assertContains(run(home, List.of("-Dtickloop.backend=epoll")), "refused: ", "need 22 or later");
    }

    @Test
    void thePropertyNeverFallsBack() throws Exception {
        assertEquals("poll: asked for by -Dtickloop.backend", run(nativeFlagsAnd("-Dtickloop.backend= Poll ")));
        assertContains(run(List.of("-Dtickloop.backend=epoll")), "refused: ", "--enable-native-access");
    }

    @Test
    void whatIsMissingIsNamedAsAnArtifact() throws Exception {
        assertContains(run(List.of(), "backend-nio"), "refused: No backend", "Add io.tickloop:backend-nio");
        assertContains(run(List.of("-Dtickloop.backend=epoll"), "backend-epoll"), "Add io.tickloop:backend-epoll");
        assertContains(run(List.of(), "timer-"), "refused: No timer queue", "Add io.tickloop:timer-heap");
        assertContains(run(List.of("-Dtickloop.timerQueue=Wheel"), "timer-wheel"), "Add io.tickloop:timer-wheel");
        assertContains(run(List.of(), "event-core"), "add io.tickloop:event-core");
    }

    @Test
    void aModuleWhoseDependencyIsMissingIsSkipped() throws Exception {
        assertContains(run(ChildJvm.NATIVE_FLAGS, "backend-posix", "timer-common"), "nio: ", "passed over");
    }

    @Test
    void theFlightRecorderIsOptional() throws Exception {
        assertContains(run(nativeFlagsAnd("--limit-modules=java.base")), "epoll: ");
    }

    @Test
    void namesIgnoreCaseAndSpacesAndUnknownOnesListTheKnown() {
        assertEquals(
                "nio",
                open(EventBase.builder().backend(" NIO ").timerQueue(" Heap")).backendName());
        assertRefused(
                IllegalStateException.class,
                EventBase.builder().backend("kqueue")::build,
                "\"kqueue\"",
                "[epoll, nio, poll]");
        assertRefused(
                IllegalStateException.class,
                EventBase.builder().timerQueue("list")::build,
                "\"list\"",
                "[wheel, heap]");
    }

    @Test
    void aRequiredFeatureNeverFallsBack() throws Exception {
        assertEquals(
                "epoll",
                open(EventBase.builder().require(Feature.EDGE_TRIGGERING)).backendName());
        assertRefused(
                IllegalStateException.class,
                EventBase.builder().backend("poll").require(Feature.EDGE_TRIGGERING)::build,
                "poll: it lacks [EDGE_TRIGGERING]");
    }

    @Test
    void aBackendForTimersAloneRunsTimersAndRefusesChannels() throws IOException {
        EventBase base = open(virtualTime().backend(new TimersOnly()));
        Pipe pipe = Pipe.open();
        closeLater(pipe.sink());
        SelectableChannel channel = closeLater(pipe.source()).configureBlocking(false);
        assertRefused(
                UnsupportedOperationException.class,
                () -> base.newIo(channel, Interest.READ, noting("io")),
                "The clockwork backend is for timers alone");
        base.newTimer(noting("timer")).add(ms(5));
        base.run();
        assertTrace("5 timer [timeout]");
    }

    private static final class TimersOnly implements BackendProvider {
        @Override
        public String name() {
            return "clockwork";
        }

        @Override
        public int rank() {
            return 0;
        }

        @Override
        public boolean isTimersOnly() {
            return true;
        }

        @Override
        public Backend open() throws IOException {
            return new NioBackendProvider().open();
        }
    }

    @Test
    void theBackendsAreListedBestFirstWithTheirFeatures() {
        List<BackendInfo> found = EventBase.builder().backends();
        assertEquals(
                List.of("epoll", "nio", "poll"),
                found.stream().map(BackendInfo::name).toList());
        assertEquals(new BackendInfo("epoll", Set.of(Feature.values()), Optional.empty()), found.getFirst());
    }
}
