package io.tickloop.it;

import static io.tickloop.Interest.PEER_CLOSE;
import static io.tickloop.Interest.READ;
import static io.tickloop.Interest.WRITE;
import static io.tickloop.it.support.Refusals.assertContains;
import static io.tickloop.it.support.Refusals.assertRefused;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.Feature;
import io.tickloop.IoEvent;
import io.tickloop.RunResult;
import io.tickloop.it.support.ChildJvm;
import io.tickloop.it.support.CountingBackend;
import io.tickloop.it.support.Descriptors;
import io.tickloop.it.support.LoopTest;
import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@EnabledOnOs(OS.LINUX)
@ParameterizedClass(name = "on {0}")
@MethodSource("io.tickloop.it.support.Backends#nativeOnes")
class NativeFeaturesTest extends LoopTest {
    @Parameter
    private String backend;

    private EventBase base;

    @Override
    protected String backend() {
        return backend;
    }

    @BeforeEach
    void openBase() {
        base = open(virtualTime().require(Feature.RAW_DESCRIPTORS, Feature.PEER_CLOSE));
    }

    @Test
    void anEventfdIsWatched() {
        int descriptor = Descriptors.eventfd();
        IoEvent event = base.newIo(descriptor, READ, noting("raw", 2)).persistent();
        event.add(ms(10));
        base.schedule(ms(15), () -> Descriptors.signal(descriptor));
        base.run();
        Descriptors.close(descriptor);
        assertTrace("10 raw [timeout]", "15 raw [read]");
        assertEquals(descriptor, event.descriptor());
        assertRefused(IllegalStateException.class, event::channel, "descriptor()");
    }

    @Test
    void aReusedNumberGetsNoStaleReadiness() {
        int[] descriptors = {Descriptors.eventfd(), Descriptors.eventfd()};
        IoEvent[] events = new IoEvent[2];
        for (int i = 0; i < 2; i++) {
            int other = 1 - i;
            Descriptors.signal(descriptors[i]);
            events[i] = base.newIo(descriptors[i], READ, (event, ready) -> {
                events[other].cancel();
                Descriptors.close(descriptors[other]);
                assertEquals(descriptors[other], Descriptors.eventfd());
                base.newIo(descriptors[other], READ, noting("new", 2))
                        .persistent()
                        .add(ms(10));
                base.schedule(ms(15), () -> Descriptors.signal(descriptors[other]));
            });
            events[i].add();
        }
        base.run();
        IntStream.of(descriptors).forEach(Descriptors::close);
        assertTrace("10 new [timeout]", "15 new [read]");
    }

    @Test
    void aNumberReusedBetweenRunsIsWatchedAfresh() {
        int descriptor = Descriptors.eventfd();
        IoEvent event = base.newIo(descriptor, READ, noting("raw"));
        event.add();
        base.runNonBlocking();
        event.cancel();
        Descriptors.close(descriptor);
        assertEquals(descriptor, Descriptors.eventfd());
        event.add(ms(10));
        Descriptors.signal(descriptor);
        base.run();
        Descriptors.close(descriptor);
        assertTrace("0 raw [read]");
    }

    @Test
    void aRegularFileIsAlwaysReadyAndLeaksNothing(@TempDir Path folder) {
        int file = Descriptors.regularFile(folder.resolve("file"));
        long before = Descriptors.openCount();
        base.newIo(file, WRITE, noting("file", 2)).persistent().add(ms(10));
        base.schedule(ms(20), () -> {});
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertTrue(Descriptors.openCount() <= before);
        Descriptors.close(file);
        assertTrace("0 file [write]", "0 file [write]");
    }

    @Test
    void aDescriptorThatIsNotOpenGetsAClearError() {
        assertRefused(IllegalArgumentException.class, () -> base.newIo(-1, READ, noting("raw")), "negative");
        base.newIo(1_000_000, READ, noting("raw")).add();
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertContains(takeErrors().getFirst().getMessage(), "1000000");
    }

    @Test
    void standardInputIsWatched() throws Exception {
        ChildJvm child = closeLater(new ChildJvm(ChildJvm.command(List.of(), ReadsStandardInput.class, backend)));
        child.process().getOutputStream().write('x');
        child.process().getOutputStream().flush();
        assertEquals(List.of("x [read]"), child.finish(0));
    }

    @Test
    void standardInputIsReadToItsEndFromAFileAndFromDevNull(@TempDir Path folder) throws Exception {
        ChildJvm fromFile = readToTheEnd(Files.writeString(folder.resolve("input"), "abc"));
        ChildJvm fromNothing = readToTheEnd(Path.of("/dev/null"));
        assertEquals(List.of("97", "98", "99", "-1"), fromFile.finish(0));
        assertEquals(List.of("-1"), fromNothing.finish(0));
    }

    private ChildJvm readToTheEnd(Path input) throws IOException {
        List<String> command = new ArrayList<>(List.of("sh", "-c", "exec \"$@\" < \"$0\"", input.toString()));
        command.addAll(ChildJvm.command(List.of(), ReadsToTheEnd.class, backend));
        return closeLater(new ChildJvm(command));
    }

    static final class ReadsToTheEnd {
        private ReadsToTheEnd() {}

        public static void main(String[] arguments) {
            try (EventBase base = EventBase.builder().backend(arguments[0]).build()) {
                base.newIo(0, READ, (event, ready) -> {
                            int next = System.in.read();
                            System.out.println(next);
                            if (next < 0) {
                                event.cancel();
                            }
                        })
                        .persistent()
                        .add();
                base.run();
            }
        }
    }

    static final class ReadsStandardInput {
        private ReadsStandardInput() {}

        public static void main(String[] arguments) {
            try (EventBase base = EventBase.builder().backend(arguments[0]).build()) {
                base.newIo(0, READ, (event, ready) -> System.out.println((char) System.in.read() + " " + ready))
                        .add();
                base.run();
            }
        }
    }

    @Test
    @SuppressWarnings("restricted")
    void signalsThatKeepInterruptingTheWaitNeitherEndNorRestartIt() throws Throwable {
        Linker linker = Linker.nativeLinker();
        MethodHandle self = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("pthread_self"), FunctionDescriptor.of(JAVA_LONG));
        MethodHandle kill = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("pthread_kill"),
                FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_INT));
        int sigwinch = 28;
        long thisThread = (long) self.invokeExact();
        // Only a signal that has a handler interrupts a wait.
        EventBase sender = open(realTime());
        sender.newSignal("WINCH", (event, ready) -> {}).add();
        Runnable interrupt = MethodHandleProxies.asInterfaceInstance(
                Runnable.class, MethodHandles.insertArguments(kill, 0, thisThread, sigwinch));
        sender.newTimer((event, ready) -> interrupt.run()).persistent().add(ms(1));

        var counting = new CountingBackend();
        EventBase real = open(realTime().wrapBackend(counting::around));
        try (EventBase started = sender.start()) {
            while (counting.waits.get() < 10) {
                counting.waits.set(0);
                long start = System.nanoTime();
                Event timer = real.schedule(ms(100), () -> {});
                assertEquals(RunResult.NOTHING_PENDING, real.runOnce());
                assertTrue(System.nanoTime() - start >= ms(100).toNanos());
                assertFalse(timer.isPending() || started.isClosed());
            }
        }
    }

    @Test
    void aPeersCloseIsSeenWithDataUnread() throws IOException {
        Connection connection = connection();
        send(connection.far());
        IoEvent event = base.newIo(connection.near(), PEER_CLOSE, noting("e"));
        event.add(ms(10));
        base.run();
        connection.far().shutdownOutput();
        event.add();
        base.run();
        assertTrace("10 e [timeout]", "10 e [peer-closed]");
    }
}
