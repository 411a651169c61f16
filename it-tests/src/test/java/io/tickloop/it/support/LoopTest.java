package io.tickloop.it.support;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.EventBaseGroup;
import io.tickloop.Ready;
import io.tickloop.core.Invariants;
import io.tickloop.testkit.ManualClock;
import io.tickloop.testkit.VirtualTime;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;

/**
 * What tests of a loop share: bases and channels that are closed afterwards, a trace of callbacks, and checks that no
 * callback failed unnoticed and that the loop's invariants hold.
 */
public abstract class LoopTest {
    protected final ManualClock clock = new ManualClock();
    protected final List<String> trace = Collections.synchronizedList(new ArrayList<>());
    protected final List<Throwable> errors = Collections.synchronizedList(new ArrayList<>());
    private final Deque<AutoCloseable> toClose = new ConcurrentLinkedDeque<>();

    /** Two ends of a connection. The near one is non-blocking, for the loop. */
    public record Connection(SocketChannel near, SocketChannel far) {}

    protected abstract String backend();

    @AfterEach
    final void closeAllAndCheckErrors() throws Exception {
        while (!toClose.isEmpty()) {
            try (AutoCloseable resource = toClose.pop()) {
                checkInvariants(resource);
            }
        }
        if (!errors.isEmpty()) {
            throw new AssertionError(errors.size() + " unexpected failures in the loop", errors.getFirst());
        }
    }

    private static void checkInvariants(AutoCloseable resource) {
        if (resource instanceof EventBase base) {
            Invariants.check(base, List.of());
        } else if (resource instanceof EventBaseGroup group) {
            group.bases().forEach(LoopTest::checkInvariants);
        }
    }

    protected final <C extends AutoCloseable> C closeLater(C resource) {
        toClose.push(resource);
        return resource;
    }

    // ---- Bases.

    protected final EventBase.Builder realTime() {
        return EventBase.builder().backend(backend()).errorHandler((event, error) -> errors.add(error));
    }

    protected final EventBase.Builder virtualTime() {
        return VirtualTime.builder(clock).backend(backend()).errorHandler((event, error) -> errors.add(error));
    }

    protected final EventBase open(EventBase.Builder builder) {
        return closeLater(builder.build());
    }

    /** Returns the failures so far, which the test thereby declares as expected. */
    protected final List<Throwable> takeErrors() {
        List<Throwable> taken = List.copyOf(errors);
        errors.clear();
        return taken;
    }

    // ---- Traces.

    protected final void note(String what) {
        trace.add(clock.elapsed().toMillis() + " " + what);
    }

    protected final void note(String name, Ready ready) {
        note(name + " " + ready);
    }

    protected final Callback<Event> noting(String name) {
        return (event, ready) -> note(name, ready);
    }

    /** Notes each run, and cancels the event in the last of them. */
    protected final Callback<Event> noting(String name, int runs) {
        int[] left = {runs};
        return (event, ready) -> {
            note(name, ready);
            if (--left[0] == 0) {
                event.cancel();
            }
        };
    }

    protected final void assertTrace(String... lines) {
        assertEquals(List.of(lines), trace);
    }

    protected static Duration ms(long millis) {
        return Duration.ofMillis(millis);
    }

    // ---- Channels.

    protected final Pipe pipe() throws IOException {
        Pipe pipe = Pipe.open();
        closeLater(pipe.source()).configureBlocking(false);
        closeLater(pipe.sink()).configureBlocking(false);
        return pipe;
    }

    protected final Pipe readyPipe() throws IOException {
        Pipe pipe = pipe();
        send(pipe.sink());
        return pipe;
    }

    protected final ServerSocketChannel listener() throws IOException {
        return closeLater(ServerSocketChannel.open()).bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    }

    protected final Connection connection() throws IOException {
        try (ServerSocketChannel listener = listener()) {
            SocketChannel far = closeLater(SocketChannel.open(listener.getLocalAddress()));
            SocketChannel near = closeLater(listener.accept());
            near.configureBlocking(false);
            return new Connection(near, far);
        }
    }

    protected static void send(WritableByteChannel channel) throws IOException {
        assertEquals(1, channel.write(ByteBuffer.allocate(1)));
    }

    protected static int receive(ReadableByteChannel channel) throws IOException {
        return channel.read(ByteBuffer.allocate(1));
    }

    // ---- Threads.

    protected static <T> FutureTask<T> inBackground(Callable<T> work) {
        var task = new FutureTask<>(work);
        Thread.ofPlatform().daemon().start(task);
        return task;
    }

    protected static void onAnotherThread(Runnable work) throws Exception {
        var task = new FutureTask<>(work, null);
        Thread.ofPlatform().daemon().start(task);
        task.get();
    }

    protected static <T> T onLoop(EventBase base, Callable<T> work) throws Exception {
        var task = new FutureTask<>(work);
        base.execute(task);
        return task.get();
    }

    /** Holds a running loop in a callback until the result is counted down, or the test ends. */
    protected final CountDownLatch block(EventBase base) throws InterruptedException {
        var entered = new CountDownLatch(1);
        var release = new CountDownLatch(1);
        closeLater(release::countDown);
        base.newTimer((event, ready) -> {
                    entered.countDown();
                    release.await();
                })
                .named("blocker")
                .activate();
        entered.await();
        return release;
    }

    /** Waits for what no latch can announce. The test's time-out bounds it. */
    @SuppressWarnings("ThreadPriorityCheck")
    protected static void awaitTrue(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            Thread.yield();
        }
    }
}
