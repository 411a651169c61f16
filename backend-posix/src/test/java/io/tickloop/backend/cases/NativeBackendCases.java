package io.tickloop.backend.cases;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.ThreadMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import io.tickloop.testkit.BackendConformance;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.nio.channels.spi.AbstractSelectableChannel;
import java.nio.channels.spi.SelectorProvider;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The conformance suite, and what Tickloop's native backends promise beyond it. */
public abstract class NativeBackendCases extends BackendConformance {
    /** The JVM handles it, by doing nothing. */
    private static final int SIGPIPE = 13;

    private final CountingSink sink = new CountingSink();

    @Test
    void refusesBadDescriptorsAndStaysUsable() throws IOException {
        try (Backend backend = provider().open()) {
            assertRefused(backend, ReadWatch.raw(-1), "(errno 9)");
            assertRefused(backend, ReadWatch.raw(Integer.MAX_VALUE), "(errno 9)");
            int closed = TestLibc.succeed("fcntl", 2, /* F_DUPFD */ 0, 900);
            TestLibc.succeed("close", closed);
            assertRefused(backend, ReadWatch.raw(closed), "descriptor " + closed + ": ");
            assertRefused(backend, ReadWatch.raw(closed), "(errno 9)");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/dev/null", "/dev/zero", "/dev/full", "/"})
    void filesThatHaveNoReadinessAreAlwaysReady(String file) throws IOException {
        int descriptor = TestLibc.openForReading(Path.of(file));
        try (Backend backend = provider().open()) {
            backend.watch(ReadWatch.raw(descriptor));
            backend.await(Backend.FOREVER, sink);
            backend.await(0, sink);
            backend.await(Backend.FOREVER, sink);
            assertEquals(3, sink.reports);
        } finally {
            TestLibc.succeed("close", descriptor);
        }
    }

    @Test
    void aNumberMayChangeBetweenAFileAndASocket() throws IOException {
        int file = TestLibc.openForReading(Path.of("/dev/null"));
        int number = TestLibc.succeed("dup", file);
        try (Backend backend = provider().open();
                DatagramChannel silent = DatagramChannel.open()) {
            Watch watch = ReadWatch.raw(number);
            for (int round = 1; round <= 2; round++) {
                TestLibc.succeed("dup2", descriptorOf(silent), number);
                backend.watch(watch);
                backend.await(0, sink);
                assertEquals(round - 1, sink.reports);
                TestLibc.succeed("dup2", file, number);
                backend.watch(watch);
                backend.await(Backend.FOREVER, sink);
                assertEquals(round, sink.reports);
            }
        } finally {
            TestLibc.succeed("close", number);
            TestLibc.succeed("close", file);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/dev/random", "/proc/self/mounts"})
    void takesDevicesAndFilesThatHaveReadiness(String file) throws IOException {
        int descriptor = TestLibc.openForReading(Path.of(file));
        try (Backend backend = provider().open()) {
            backend.watch(ReadWatch.raw(descriptor));
            backend.await(Backend.FOREVER, sink);
            assertEquals(1, sink.reports);
        } finally {
            TestLibc.succeed("close", descriptor);
        }
    }

    @Test
    void watchesAMessageQueue() throws IOException {
        int queue = TestLibc.openMessageQueue();
        assumeTrue(queue >= 0, "the system has no message queues");
        try (Backend backend = provider().open()) {
            backend.watch(ReadWatch.raw(queue));
            backend.await(0, sink);
            assertEquals(0, sink.reports);
            TestLibc.succeed("mq_send", queue, 0, 0, 0);
            backend.await(0, sink);
            assertEquals(1, sink.reports);
        } finally {
            TestLibc.succeed("close", queue);
        }
    }

    @Test
    void carriesOnWithMoreWatchesThanTheLimitOnDescriptors() throws Exception {
        String name = provider().getClass().getName();
        assertEquals("0\n3", ChildJvm.run(ChildJvm.CLASS_PATH_FLAGS, WaitUnderALoweredLimit.class, name));
    }

    @Test
    void theTimeoutOfAnEarlierWaitDoesNotEndALaterOne() throws IOException {
        try (Backend backend = provider().open()) {
            backend.wake();
            backend.await(3_000_000, sink);
            long start = System.nanoTime();
            backend.await(60_000_000, sink);
            assertTrue(System.nanoTime() - start >= 59_000_000);
        }
    }

    @Test
    void refusesForeignAndBlockingChannels() throws IOException {
        try (Backend backend = provider().open();
                DatagramChannel blocking = DatagramChannel.open()) {
            assertRefused(
                    backend, ReadWatch.of(new ForeignChannel()), "ForeignChannel: use a channel that the JDK opened");
            ReadWatch watch = ReadWatch.of(blocking);
            blocking.configureBlocking(true);
            assertRefused(backend, watch, "configureBlocking(false)");
        }
    }

    private void assertRefused(Backend backend, Watch watch, String words) throws IOException {
        String message =
                assertThrows(IOException.class, () -> backend.watch(watch)).getMessage();
        assertTrue(message.contains(words), message);
        backend.unwatch(watch);
        backend.await(1, sink);
        assertEquals(0, sink.reports);
    }

    @Test
    void refusesUseAfterClose() throws IOException {
        Backend backend = provider().open();
        backend.close();
        assertThrows(IllegalStateException.class, () -> backend.await(1, sink));
        assertThrows(IllegalStateException.class, () -> backend.watch(ReadWatch.raw(0)));
    }

    @Test
    void signalsNeitherFailAWaitNorRestartItsTimeout() throws Exception {
        long waiter = TestLibc.call("pthread_self");
        var done = new AtomicBoolean();
        Thread signaller = Thread.ofPlatform().start(() -> {
            while (!done.get()) {
                TestLibc.succeed("pthread_kill", waiter, SIGPIPE);
            }
        });
        try (Backend backend = provider().open()) {
            // Nothing but a signal ends these, and a backend that began its timeout anew would never return.
            for (int i = 0; i < 20; i++) {
                backend.await(Backend.FOREVER, sink);
                backend.await(TimeUnit.HOURS.toNanos(1), sink);
                backend.await(1_500_000, sink);
            }
        } finally {
            done.set(true);
            signaller.join();
        }
        assertEquals(0, sink.reports);
    }

    @Test
    void aWakeThatRacesWithCloseNeverWritesToTheNumbersNextOwner(@TempDir Path directory) throws Exception {
        Path bystander = Files.createFile(directory.resolve("bystander"));
        try (ExecutorService waker = Executors.newSingleThreadExecutor()) {
            for (int round = 0; round < 500; round++) {
                raceWakeWithClose(waker, bystander);
            }
        }
        assertEquals(0, Files.size(bystander));
    }

    private void raceWakeWithClose(ExecutorService waker, Path bystander) throws Exception {
        Backend backend = provider().open();
        var waking = new CountDownLatch(1);
        Future<?> wakes = waker.submit(() -> {
            waking.countDown();
            for (int i = 0; i < 1_000; i++) {
                backend.wake();
            }
        });
        waking.await();
        backend.close();
        // The wake-up descriptor was opened first, so its number is the lowest free one.
        FileChannel successor = FileChannel.open(bystander, StandardOpenOption.WRITE);
        try (successor) {
            wakes.get();
        }
    }

    @Test
    void runningOutOfDescriptorsIsAClearErrorAndLeaksNothing() throws Exception {
        String output = ChildJvm.run(
                ChildJvm.CLASS_PATH_FLAGS,
                OpenWithFewDescriptors.class,
                provider().getClass().getName());
        assertTrue(
                output.matches("Cannot link libc.+\n(\\w+ failed: .+ \\(errno 24\\).+ulimit -n\\)\n)+(opened\n?)+"),
                output);
    }

    @Test
    void tenThousandBackendsLeaveNoDescriptors() throws IOException {
        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        long before = system.getOpenFileDescriptorCount();
        for (int i = 0; i < 10_000; i++) {
            provider().open().close();
        }
        // The JVM's other threads open descriptors too.
        assertTrue(system.getOpenFileDescriptorCount() < before + 10);
    }

    @Test
    void waitsAndChangesAllocateNothingOnceWarm() throws IOException {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Pipe pipe = Pipe.open();
        try (Backend backend = provider().open();
                Backend idle = provider().open();
                Pipe.SourceChannel source = pipe.source();
                Pipe.SinkChannel writer = pipe.sink()) {
            writer.write(ByteBuffer.allocate(1));
            Watch watch = ReadWatch.of(source);
            long allocated = Long.MAX_VALUE;
            for (int round = 0; round < 50 && allocated > 0; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                exercise(backend, watch, idle);
                allocated = threads.getCurrentThreadAllocatedBytes() - before;
            }
            assertEquals(0, allocated);
        }
    }

    private void exercise(Backend busy, Watch ready, Backend idle) throws IOException {
        for (int i = 0; i < 500; i++) {
            busy.watch(ready);
            busy.await(0, sink);
            busy.await(1_000_000, sink);
            idle.await(60_000, sink);
            idle.wake();
            idle.await(Backend.FOREVER, sink);
        }
    }

    @Test
    void aLoopMayMoveToAVirtualThreadAndBack() throws Exception {
        Pipe pipe = Pipe.open();
        try (Backend backend = provider().open();
                ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor();
                Pipe.SourceChannel source = pipe.source();
                Pipe.SinkChannel writer = pipe.sink()) {
            backend.watch(ReadWatch.of(source));
            Callable<Integer> waitOnce = () -> {
                backend.await(100_000, sink);
                return sink.reports;
            };
            assertEquals(0, virtual.submit(waitOnce).get());
            writer.write(ByteBuffer.allocate(1));
            assertEquals(1, virtual.submit(waitOnce).get());
            assertEquals(2, waitOnce.call());
        }
    }

    private static final class ForeignChannel extends AbstractSelectableChannel {
        ForeignChannel() {
            super(SelectorProvider.provider());
        }

        @Override
        public int validOps() {
            return SelectionKey.OP_READ;
        }

        @Override
        protected void implCloseSelectableChannel() {}

        @Override
        protected void implConfigureBlocking(boolean block) {}
    }
}
