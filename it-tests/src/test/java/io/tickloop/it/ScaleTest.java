package io.tickloop.it;

import static io.tickloop.Interest.READ;
import static io.tickloop.it.support.Refusals.assertContains;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.tickloop.CommonTimeout;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.it.support.ChildJvm;
import io.tickloop.it.support.CountingBackend;
import io.tickloop.it.support.Descriptors;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.management.ManagementFactory;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Limits and leaks. Each program runs in a JVM of its own, checks its figures and prints them. */
@EnabledOnOs(OS.LINUX)
@Timeout(120)
class ScaleTest {
    private static final Duration HOUR = Duration.ofHours(1);

    private static void run(List<String> flags, Class<?> main, String argument) throws Exception {
        try (var child = new ChildJvm(ChildJvm.command(flags, main, argument))) {
            child.finish(0).forEach(line -> System.out.println(main.getSimpleName() + ", " + argument + ": " + line));
        }
    }

    private static long usedHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {"heap", "wheel", "common"})
    void tenMillionTimersTakeMemoryInProportionAndGiveItBack(String queue) throws Exception {
        run(List.of("-Xms2g", "-Xmx2g", "-XX:+UseParallelGC"), ManyTimers.class, queue);
    }

    static final class ManyTimers {
        private ManyTimers() {}

        public static void main(String[] arguments) {
            boolean common = arguments[0].equals("common");
            try (EventBase base = EventBase.builder()
                    .timerQueue(common ? "heap" : arguments[0])
                    .build()) {
                CommonTimeout hour = base.commonTimeout(HOUR);
                Event[] timers = new Event[10_000_000];
                long[] bytes = new long[3];
                long empty = usedHeap();
                base.execute(() -> {
                    for (int i = 0; i < timers.length; i++) {
                        timers[i] = base.newTimer((event, ready) -> {});
                        assertFalse(common ? timers[i].add(hour) : timers[i].add(3600 + i % 1000, SECONDS));
                        if (i + 1 == 1_000_000) {
                            bytes[0] = usedHeap() - empty;
                        }
                    }
                    bytes[1] = usedHeap() - empty;
                    for (int i = timers.length - 1; i >= 0; i--) {
                        assertTrue(timers[i].cancel());
                        timers[i] = null;
                    }
                    bytes[2] = usedHeap() - empty;
                });
                base.run();
                System.out.printf(
                        "%.1f B a timer at 1M, %.1f B at 10M, %d KB left%n",
                        bytes[0] / 1e6, bytes[1] / 1e7, bytes[2] / 1024);
                assertTrue(bytes[0] > 0 && bytes[1] <= 11 * bytes[0], "not in proportion");
                assertTrue(bytes[2] < bytes[1] / 200, "not given back");
            }
        }
    }

    @Tag("long")
    @ParameterizedTest
    @MethodSource("io.tickloop.it.support.Backends#all")
    void anIdleLoopWithOneFarTimerMakesOneWait(String name) throws Exception {
        var backend = new CountingBackend();
        try (EventBase base =
                EventBase.builder().backend(name).wrapBackend(backend::around).build()) {
            base.schedule(HOUR, () -> {});
            base.exitAfter(Duration.ofMillis(1200));
            base.runNonBlocking();
            var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            long before = threads.getCurrentThreadCpuTime();
            base.run();
            System.out.println("Idle, " + name + ": " + (threads.getCurrentThreadCpuTime() - before) / 1000
                    + " us of CPU in 1.2 s");
            assertTrue(backend.waits.get() <= 2, () -> backend.waits + " waits");
        }
    }

    @Tag("long")
    @ParameterizedTest
    @MethodSource("io.tickloop.it.support.Backends#all")
    void tenThousandBasesLeakNothing(String backend) throws Exception {
        run(
                List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:MarkSweepDeadRatio=0"),
                ManyBases.class,
                backend);
    }

    static final class ManyBases {
        private ManyBases() {}

        public static void main(String[] arguments) throws Throwable {
            EventBase.Builder builder = EventBase.builder().backend(arguments[0]);
            Pipe pipe = Pipe.open();
            pipe.source().configureBlocking(false);
            openAndClose(builder, pipe, 100, true);
            long[] before = measure();
            openAndClose(builder, pipe, 10_000, true);
            long[] after = measure();
            long nativeBytes = nativeGrowthPerThousand(builder, pipe);
            System.out.printf(
                    "%+d descriptors, %+d threads, %+d KB of heap, %+d B of native memory for each thousand%n",
                    after[0] - before[0], after[1] - before[1], after[2] - before[2], nativeBytes);
            assertTrue(after[0] <= before[0] && after[1] <= before[1], "descriptors or threads leak");
            assertTrue(after[2] - before[2] < 256, "the heap grows");
            assertTrue(nativeBytes < 16_000, "native memory leaks"); // The smallest block of malloc is 32 B.
        }

        private static void openAndClose(EventBase.Builder builder, Pipe pipe, int count, boolean start) {
            for (int i = 0; i < count; i++) {
                try (EventBase base = builder.build()) {
                    base.newIo(pipe.source(), READ, (event, ready) -> {}).add(HOUR);
                    base.runNonBlocking();
                    if (start) {
                        base.start();
                    }
                }
            }
        }

        private static long[] measure() {
            long heap = usedHeap() / 1024;
            return new long[] {
                Descriptors.openCount(), Thread.getAllStackTraces().size(), heap
            };
        }

        /**
         * The JVM uses malloc too. It keeps a little for each new thread, so none is started here, and its compiler
         * takes some now and then, so this is a median: a leak shows in every thousand.
         */
        private static long nativeGrowthPerThousand(EventBase.Builder builder, Pipe pipe) throws Throwable {
            long[] growth = new long[10];
            for (int i = 0; i < growth.length; i++) {
                long before = mallocedBytes();
                openAndClose(builder, pipe, 1000, false);
                growth[i] = mallocedBytes() - before;
            }
            Arrays.sort(growth);
            return growth[growth.length / 2];
        }

        /** The sum of {@code hblkhd} and {@code uordblks} from glibc's mallinfo2(3). */
        @SuppressWarnings("restricted")
        private static long mallocedBytes() throws Throwable {
            Linker linker = Linker.nativeLinker();
            var result = MemoryLayout.structLayout(MemoryLayout.sequenceLayout(10, ValueLayout.JAVA_LONG));
            MethodHandle mallinfo2 = linker.downcallHandle(
                    linker.defaultLookup().findOrThrow("mallinfo2"), FunctionDescriptor.of(result));
            try (Arena arena = Arena.ofConfined()) {
                long[] fields = ((MemorySegment) mallinfo2.invoke(arena)).toArray(ValueLayout.JAVA_LONG);
                return fields[4] + fields[7];
            }
        }
    }

    @Tag("long")
    @ParameterizedTest
    @MethodSource("io.tickloop.it.support.Backends#all")
    void aFloodInASmallHeapIsRefusedAndThenRecovers(String backend) throws Exception {
        run(List.of("-Xmx128m"), Flood.class, backend);
    }

    static final class Flood {
        private static final int LIMIT = 200_000;
        private static final int PRODUCERS = 4;
        private static final int REFUSALS_EACH = 20_000;

        private Flood() {}

        public static void main(String[] arguments) throws Exception {
            var stuck = new CompletableFuture<Void>();
            var release = new CompletableFuture<Void>();
            var accepted = new AtomicInteger();
            var fired = new Semaphore(0);
            try (EventBase base = EventBase.builder()
                    .backend(arguments[0])
                    .submissionLimit(LIMIT)
                    .build()) {
                base.start().execute(() -> {
                    stuck.complete(null);
                    release.join();
                });
                stuck.join();
                var refusing = new AtomicLong();
                try (ExecutorService producers = Executors.newFixedThreadPool(PRODUCERS)) {
                    for (int i = 0; i < PRODUCERS; i++) {
                        producers.execute(() -> refusing.addAndGet(flood(base, accepted, fired)));
                    }
                } finally {
                    release.complete(null);
                }
                assertTrue(accepted.get() >= LIMIT && accepted.get() <= LIMIT + PRODUCERS, accepted + " accepted");
                fired.acquire(accepted.get());
                base.schedule(Duration.ZERO, fired::release);
                fired.acquire();
                System.out.println(accepted + " accepted, " + refusing.get() / (PRODUCERS * REFUSALS_EACH)
                        + " ns of CPU a refusal");
            }
        }

        /** Returns the CPU time from the first refusal to the last. */
        private static long flood(EventBase base, AtomicInteger accepted, Semaphore fired) {
            long start = 0;
            for (int refusals = 0; refusals < REFUSALS_EACH; ) {
                try {
                    base.schedule(Duration.ZERO, fired::release);
                    accepted.incrementAndGet();
                } catch (RejectedExecutionException refusal) {
                    if (refusals++ == 0) {
                        start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
                    }
                }
            }
            return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start;
        }
    }

    @Tag("long")
    @ParameterizedTest
    @MethodSource("io.tickloop.it.support.Backends#all")
    void withNoDescriptorsLeftABaseFailsClearlyAndLeaksNothing(String backend) throws Exception {
        boolean opensLate = backend.equals("nio");
        List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -n 256 && exec \"$@\"", "sh"));
        command.addAll(ChildJvm.command(List.of(), opensLate ? NoSelector.class : NoDescriptors.class, backend));
        try (var child = new ChildJvm(command)) {
            assertContains(
                    String.join("\n", child.finish(0)),
                    opensLate ? "refused" : "failed to open",
                    "Too many open files");
        }
    }

    /** NIO needs no descriptor until it watches a channel. */
    static final class NoSelector {
        private NoSelector() {}

        public static void main(String[] arguments) throws Exception {
            var channel = DatagramChannel.open();
            channel.configureBlocking(false);
            // Loading a class from a folder needs a descriptor too.
            watch(channel, 0);
            Class.forName("io.tickloop.core.IoTable$Refusal");
            long before = Descriptors.openCount();
            List<Throwable> refusals = watch(channel, 1000);
            assertEquals(1, refusals.size());
            assertEquals(before, Descriptors.openCount());
            System.out.println(
                    "refused: " + refusals.get(0) + ", " + refusals.get(0).getCause());
        }

        /** Watches the channel with up to so many descriptors taken, and again once they are free. */
        private static List<Throwable> watch(DatagramChannel channel, int toTake) throws IOException {
            List<Throwable> refusals = new ArrayList<>();
            List<DatagramChannel> fillers = new ArrayList<>();
            try (EventBase base = EventBase.builder()
                    .backend("nio")
                    .errorHandler((event, error) -> refusals.add(error))
                    .build()) {
                var writer = base.newIo(channel, Interest.WRITE, (event, ready) -> {});
                try {
                    while (fillers.size() < toTake) {
                        fillers.add(DatagramChannel.open());
                    }
                } catch (IOException expected) {
                    // None is left.
                }
                writer.add();
                base.run();
                for (DatagramChannel filler : fillers) {
                    filler.close();
                }
                long callbacks = base.statistics().callbacks();
                writer.add();
                base.run();
                assertEquals(callbacks + 1, base.statistics().callbacks());
            }
            return refusals;
        }
    }

    static final class NoDescriptors {
        private NoDescriptors() {}

        public static void main(String[] arguments) throws IOException {
            EventBase.builder().backend(arguments[0]).build().close();
            DatagramChannel.open().close(); // The JDK keeps a descriptor of its own from then on.
            assertThrows(IllegalStateException.class, EventBase.builder().backend("loads the error's classes")::build);
            long before = Descriptors.openCount();
            List<EventBase> bases = new ArrayList<>();
            for (int spare = 0; spare < 3; spare++) {
                List<DatagramChannel> fillers = new ArrayList<>();
                while (fillers.size() < spare) {
                    fillers.add(DatagramChannel.open());
                }
                var refusal = assertThrows(IllegalStateException.class, () -> {
                    while (bases.size() < 1000) {
                        bases.add(EventBase.builder().backend(arguments[0]).build());
                    }
                });
                while (!bases.isEmpty()) {
                    bases.removeLast().close();
                }
                for (DatagramChannel filler : fillers) {
                    filler.close();
                }
                System.out.println(refusal.getMessage());
            }
            assertEquals(before, Descriptors.openCount());
        }
    }
}
