package io.tickloop.it;

import static io.tickloop.it.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.it.support.CountingBackend;
import io.tickloop.it.support.OnEveryBackend;
import io.tickloop.net.ConnectionOptions;
import io.tickloop.net.Listener;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.Pipe;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A base that runs inside another loop. */
class HostTest extends OnEveryBackend {
    private final ExecutorService host = Executors.newFixedThreadPool(
            1, task -> Thread.ofPlatform().daemon().name("host").unstarted(task));
    private final AtomicInteger tasks = new AtomicInteger();
    private final AtomicInteger withHost = new AtomicInteger();
    private final AtomicInteger mostWithHost = new AtomicInteger();

    HostTest() {
        closeLater(host::shutdownNow);
    }

    private EventBase hosted(EventBase.Builder builder) {
        EventBase base = builder.build();
        closeLater(base);
        return base.startOn(task -> {
            tasks.incrementAndGet();
            mostWithHost.accumulateAndGet(withHost.incrementAndGet(), Math::max);
            host.execute(() -> {
                withHost.decrementAndGet();
                task.run();
            });
        });
    }

    /** Returns one whose host has had its first task. */
    private EventBase hosted() throws Exception {
        EventBase base = hosted(realTime());
        onLoop(base, () -> true);
        return base;
    }

    private <T> T onHost(Callable<T> work) throws Exception {
        return host.submit(work).get();
    }

    private static String threadName() {
        return Thread.currentThread().getName();
    }

    @Test
    void everyKindOfCallbackRunsOnTheHostsThread() throws Exception {
        EventBase base = hosted();
        Map<String, CompletableFuture<String>> threads = new ConcurrentHashMap<>();
        Function<String, Runnable> noting = kind -> {
            var thread = new CompletableFuture<String>();
            threads.put(kind, thread);
            return () -> thread.complete(threadName());
        };
        Function<String, Callback<Event>> callback = kind -> {
            Runnable note = noting.apply(kind);
            return (event, ready) -> note.run();
        };
        Pipe pipe = pipe();
        base.newIo(pipe.source(), Interest.READ, callback.apply("channel")).add();
        base.newPrepare(callback.apply("prepare")).add();
        base.newCheck(callback.apply("check")).add();
        base.newSignal("WINCH", callback.apply("signal")).add();
        base.schedule(ms(10), noting.apply("timer"));
        base.newWallTimer(Instant.EPOCH, callback.apply("wall clock")).add();
        Runnable opened = noting.apply("connection");
        Listener listener = Listener.open(
                base, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), ConnectionOptions.defaults(), () -> {
                    return connection -> opened.run();
                });
        onLoop(base, () -> true);

        send(pipe.sink());
        send(closeLater(SocketChannel.open(listener.address())));
        new ProcessBuilder("sh", "-c", "kill -WINCH " + ProcessHandle.current().pid())
                .start()
                .waitFor();
        threads.values().forEach(CompletableFuture::join);
        base.onClose(noting.apply("close hook"));
        base.close();

        threads.forEach((kind, thread) -> assertEquals("host", thread.getNow("none"), kind));
        assertEquals(1, mostWithHost.get());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHookThatIsAddedToAnIdleBaseRuns(boolean isPrepare) throws Exception {
        var backend = new CountingBackend();
        EventBase base = hosted(realTime().wrapBackend(backend::around));
        backend.sleeps.acquire();
        var ran = new CompletableFuture<String>();
        Callback<Event> callback = (event, ready) -> ran.complete(threadName());
        (isPrepare ? base.newPrepare(callback) : base.newCheck(callback)).add();
        assertEquals("host", ran.get());
    }

    @Test
    void aWaitForAListenerToStopThrowsOnTheHost() throws Exception {
        EventBase base = hosted();
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        var opened = new CompletableFuture<Void>();
        Listener listener =
                Listener.open(base, address, ConnectionOptions.defaults(), () -> connection -> opened.complete(null));
        SocketChannel client = closeLater(SocketChannel.open(listener.address()));
        send(client);
        opened.join();

        CompletableFuture<Void> stopped = listener.stop(Duration.ofHours(1));
        onHost(() -> assertThrows(IllegalStateException.class, () -> stopped.get(5, TimeUnit.SECONDS)));
        client.close();
        stopped.join();
    }

    @Test
    void anIdleBaseCostsTheHostNothing() throws Exception {
        var backend = new CountingBackend();
        EventBase base = hosted(realTime().wrapBackend(backend::around));
        Pipe pipe = pipe();
        onLoop(base, () -> base.newIo(pipe.source(), Interest.READ, (event, ready) -> {})
                .add());
        backend.sleeps.acquire();
        onHost(() -> true);
        int before = tasks.get();

        for (int i = 0; i < 20; i++) {
            int waits = backend.waits.get();
            base.schedule(Duration.ofHours(1), () -> {}).cancel();
            backend.wake();
            awaitTrue(() -> backend.waits.get() > waits);
        }

        assertEquals(before, tasks.get());
    }

    @Test
    void aFloodLetsTheHostsOwnTasksPassEachMillisecond() throws Exception {
        EventBase base = hosted();
        var ran = new AtomicInteger();
        var ranBeforeHost = new CompletableFuture<Integer>();
        // Each takes 100 µs. A slow machine only lets the host pass sooner.
        Runnable slow = () -> {
            if (ran.incrementAndGet() == 1) {
                host.execute(() -> ranBeforeHost.complete(ran.get()));
            }
            for (long until = System.nanoTime() + 100_000; System.nanoTime() - until < 0; ) {
                Thread.onSpinWait();
            }
        };

        base.execute(() -> IntStream.range(0, 500).forEach(i -> base.execute(slow)));

        assertTrue(ranBeforeHost.get() <= 40, ranBeforeHost.get() + " ran first");
        awaitTrue(() -> ran.get() == 500);
        assertEquals(1, mostWithHost.get());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCloseOnTheHostsThreadDoesItsWorkThere(boolean withATurnWaiting) throws Exception {
        EventBase base = hosted();
        base.onClose(() -> trace.add("hook on " + threadName()));

        onHost(() -> {
            if (withATurnWaiting) {
                base.execute(() -> trace.add("task on " + threadName()));
                awaitTrue(() -> withHost.get() > 0);
            }
            base.close();
            return trace.add("closed");
        });

        assertEquals(
                withATurnWaiting
                        ? List.of("task on host", "hook on host", "closed")
                        : List.of("hook on host", "closed"),
                trace);
    }

    @Test
    @Tag("long")
    void soDoesOneBeforeTheHostsFirstTask() throws Exception {
        onHost(() -> {
            EventBase base = hosted(realTime());
            base.onClose(() -> trace.add(threadName()));
            base.close();
            return trace.add("closed");
        });

        assertTrace("host", "closed");
    }

    @Test
    void aCloseElsewhereLeavesItsWorkToTheHostEvenBeforeItsFirstTask() {
        EventBase base = hosted(realTime());
        base.execute(() -> trace.add(threadName()));

        base.close();

        assertTrace("host");
    }

    @Test
    void cancelAndWaitGivesAChannelBackOnTheHostsThread() throws Exception {
        EventBase base = hosted();
        Pipe pipe = pipe();
        IoEvent event =
                base.newIo(pipe.source(), Interest.READ, (self, ready) -> {}).persistent();
        onLoop(base, event::add);
        onLoop(base, () -> true);

        assertTrue(onHost(() ->
                event.cancelAndWait() && pipe.source().configureBlocking(true).isBlocking()));
    }

    @Test
    void aWaitForTheBaseThrowsOnTheHostsThreadAndWorksElsewhere() throws Exception {
        EventBase base = hosted();
        ScheduledExecutorService executor = base.asScheduledExecutor();
        List<Callable<?>> waits = List.of(
                () -> executor.submit(() -> 1).get(),
                () -> executor.submit(() -> 1).get(1, TimeUnit.SECONDS),
                () -> executor.invokeAny(List.of(() -> 1)),
                () -> base.delay(ms(1)).get(),
                () -> base.offload(Runnable::run, () -> 1).join());

        for (Callable<?> wait : waits) {
            onHost(() -> assertRefused(IllegalStateException.class, wait::call, "own thread"));
            inBackground(wait).get(20, TimeUnit.SECONDS);
        }
        assertTrue(onHost(base::dump).contains("Events that keep"));
    }

    @Test
    void theHostsInterruptIsItsOwn() throws Exception {
        var survived = new CompletableFuture<Boolean>();
        EventBase base = realTime().build();
        closeLater(base);
        base.execute(() -> Thread.currentThread().interrupt());

        base.startOn(task -> host.execute(() -> {
            task.run();
            if (Thread.interrupted()) {
                survived.complete(true);
            }
        }));

        assertTrue(survived.get());
        assertEquals("host", onLoop(base, HostTest::threadName));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHostThatRefusesOrDropsATaskClosesTheBaseAsFailed(boolean drops) throws Exception {
        EventBase base = realTime().build().startOn(host);
        closeLater(base);
        CompletableFuture<Void> never = base.delay(Duration.ofHours(1));
        onLoop(base, () -> true);
        var ran = new CountDownLatch(1);

        onHost(() -> {
            if (!drops) {
                host.shutdown();
            }
            base.execute(ran::countDown);
            while (drops && ((ThreadPoolExecutor) host).getQueue().isEmpty()) {
                Thread.onSpinWait();
            }
            return host.shutdownNow();
        });

        ran.await();
        assertInstanceOf(
                RejectedExecutionException.class,
                never.handle((result, failure) -> failure).get());
        assertInstanceOf(RejectedExecutionException.class, takeErrors().getFirst());
        assertRefused(IllegalStateException.class, base::run, "its loop failed");
    }

    @Test
    void aFailureOfTheWaitIsReportedOnTheHostsThread() throws Exception {
        var failure = new IOException("broken");
        var reported = new CompletableFuture<String>();
        var backend = new CountingBackend() {
            @Override
            public void await(long timeoutNanos, Sink sink) throws IOException {
                throw failure;
            }
        };

        EventBase base = hosted(realTime()
                .wrapBackend(backend::around)
                .errorHandler((event, error) -> reported.complete(error.getMessage() + " on " + threadName())));

        assertEquals("broken on host", reported.get());
        assertTrue(base.isClosed());
    }

    @Test
    void oneBaseCanHostAnother() throws Exception {
        EventBase outer = open(realTime().name("outer")).start();
        EventBase inner = realTime().build().startOn(outer::executeUnlimited);

        assertEquals(
                "outer",
                inner.delay(ms(1)).thenApplyAsync(done -> threadName(), inner).get());
        inner.close();
    }

    /** Tasks and timers race with closes from the host and from elsewhere. */
    @Test
    void noTaskIsLostOrRunsElsewhereHoweverTheCloseRaces() throws Exception {
        var random = new SplittableRandom(1);
        for (int round = 0; round < 100; round++) {
            EventBase base = hosted();
            var unfinished = new AtomicInteger();
            int before = random.nextInt(200);
            var begun = new CountDownLatch(1);
            Runnable task = () -> unfinished.addAndGet(threadName().equals("host") ? -1 : 1000);
            var producer = inBackground(() -> {
                for (int i = 0; ; i++) {
                    if (i == before) {
                        begun.countDown();
                    }
                    try {
                        base.schedule(i % 50, TimeUnit.MICROSECONDS, () -> {});
                        base.execute(task);
                        unfinished.incrementAndGet();
                    } catch (RejectedExecutionException closed) {
                        return true;
                    }
                }
            });
            begun.await();

            Future<?> onTheHost = host.submit(round % 3 == 0 ? () -> {} : base::close);
            if (round % 3 != 1) {
                base.close();
            }
            onTheHost.get();

            assertTrue(producer.get());
            assertEquals(0, unfinished.get(), "round " + round);
        }
    }
}
