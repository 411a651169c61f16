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
import io.tickloop.it.support.ChildJvm;
import io.tickloop.it.support.CountingBackend;
import io.tickloop.it.support.Descriptors;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;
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

    @ParameterizedTest
    @MethodSource("io.tickloop.it.support.Backends#all")
    void tenThousandBasesLeakNothing(String backend) throws Exception {
        run(
                List.of("-XX:NativeMemoryTracking=summary", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
                ManyBases.class,
                backend);
    }

    static final class ManyBases {
        private ManyBases() {}

        public static void main(String[] arguments) throws Exception {
            EventBase.Builder builder = EventBase.builder().backend(arguments[0]);
            Pipe pipe = Pipe.open();
            pipe.source().configureBlocking(false);
            Arena.global().allocate(1); // So that the report always has the line that is read.

            openAndClose(builder, pipe, 100);
            measure(); // Loads what measuring needs.
            long[] before = measure();
            openAndClose(builder, pipe, 10_000);
            long[] after = measure();
            System.out.printf(
                    "%+d descriptors, %+d threads, %+d KB of heap, %+d B of native memory%n",
                    after[0] - before[0], after[1] - before[1], after[2] - before[2], after[3] - before[3]);
            assertTrue(after[0] <= before[0] && after[1] <= before[1], "descriptors or threads leak");
            assertTrue(after[2] - before[2] < 256 && after[3] <= before[3], "memory leaks");
        }

        private static void openAndClose(EventBase.Builder builder, Pipe pipe, int count) {
            for (int i = 0; i < count; i++) {
                try (EventBase base = builder.build()) {
                    base.newIo(pipe.source(), READ, (event, ready) -> {}).add(HOUR);
                    base.runNonBlocking();
                    if (i % 2 == 0) {
                        base.start();
                    }
                }
            }
        }

        private static long[] measure() throws JMException {
            long heap = usedHeap() / 1024;
            return new long[] {
                Descriptors.openCount(), Thread.getAllStackTraces().size(), heap, nativeBytes()
            };
        }

        /** What Java code has allocated outside the heap, to the byte. The resident size would count the JVM's own too. */
        private static long nativeBytes() throws JMException {
            Object report = ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "vmNativeMemory",
                            new Object[] {new String[] {"summary", "scale=1"}},
                            new String[] {String[].class.getName()});
            Matcher other = Pattern.compile("Other \\(reserved=(\\d+)").matcher(report.toString());
            assertTrue(other.find(), report::toString);
            return Long.parseLong(other.group(1));
        }
    }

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

    @ParameterizedTest
    @MethodSource("io.tickloop.it.support.Backends#all")
    void withNoDescriptorsLeftABaseFailsClearlyAndLeaksNothing(String backend) throws Exception {
        List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -n 256 && exec \"$@\"", "sh"));
        command.addAll(ChildJvm.command(List.of(), NoDescriptors.class, backend));
        try (var child = new ChildJvm(command)) {
            assertContains(String.join("\n", child.finish(0)), "failed to open", "Too many open files");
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
