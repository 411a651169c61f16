package io.tickloop.it.exhaustion;

import static io.tickloop.Interest.READ;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.RunResult;
import io.tickloop.it.support.Descriptors;
import java.io.IOException;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What {@link RealHeapTest} runs in child JVMs. Nothing here may allocate while the heap is full. */
final class HeapProgram {
    private static final AtomicInteger ran = new AtomicInteger();
    private static final AtomicInteger reported = new AtomicInteger();
    private static final Runnable COUNT = ran::incrementAndGet;

    private HeapProgram() {}

    public static void main(String[] arguments) {
        try {
            play(arguments);
        } catch (Throwable failure) {
            Heap.free();
            failure.printStackTrace(System.out);
            System.exit(1);
        }
    }

    private static void play(String[] arguments) throws Exception {
        Supplier<EventBase.Builder> builder = () ->
                EventBase.builder().backend(arguments[0]).errorHandler((event, error) -> reported.incrementAndGet());
        await(ran, 0);
        Heap.free();
        for (int i = 1; i < arguments.length; i++) {
            ran.set(0);
            reported.set(0);
            switch (arguments[i]) {
                case "task" -> aTaskThrowsWithTheHeapFull(builder.get());

                case "close" -> aCloseThatThrowsCanBeRepeated(builder.get());

                case "add" -> addsFail(builder.get());
                case "executor" -> theExecutorFailsAndIsShutDown(builder.get());
                case "periodic" -> aPeriodicTaskIsCancelledWhileTheWorkersHaveIt(builder.get());
                default -> aFloodIsRefused(builder.get(), arguments[i]);
            }
            System.out.println(arguments[i] + " passed");
        }
    }

    private static void await(AtomicInteger counter, int least) {
        do {
            LockSupport.parkNanos(100_000);
        } while (counter.get() < least);
    }

    private static void aTaskThrowsWithTheHeapFull(EventBase.Builder builder) {
        try (EventBase base = builder.build().start()) {
            base.newTimer((event, ready) -> ran.incrementAndGet()).persistent().add(Duration.ofMillis(1));
            base.execute(() -> {
                throw Heap.fill();
            });
            await(reported, 1);
            Heap.free();
            await(ran, ran.get() + 20);
            assertFalse(base.isClosed());
        }
    }

    private static void aCloseThatThrowsCanBeRepeated(EventBase.Builder builder) throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().configureBlocking(false);
        for (boolean started : new boolean[] {false, true}) {
            long descriptors = Descriptors.openCount();
            EventBase base = builder.build();
            ScheduledExecutorService executor = base.asScheduledExecutor();
            Future<?> far = executor.schedule(COUNT, 1, HOURS);
            base.newIo(pipe.source(), READ, (event, ready) -> {}).add();
            Future<?> filed = base.delay(Duration.ofHours(1));
            base.runNonBlocking();
            Future<?> submitted = base.delay(Duration.ofHours(1));
            ran.set(0);
            base.onClose(COUNT);
            IntStream.range(0, 1000).forEach(i -> base.execute(COUNT));
            if (started) {
                base.start();
            }
            Heap.fill();
            try {
                base.close();
            } catch (OutOfMemoryError full) {
                // It goes on below.
            }
            Heap.free();
            base.close();
            assertEquals(1001, ran.get());
            assertTrue(filed.isDone() && submitted.isDone());
            assertTrue(far.isCancelled()
                    && executor.isTerminated()
                    && !pipe.source().isRegistered());
            assertEquals(descriptors, Descriptors.openCount());
        }
    }

    private static void addsFail(EventBase.Builder builder) {
        try (EventBase base = builder.build()) {
            Event[] timers = new Event[40_000];
            Arrays.setAll(timers, i -> base.newTimer((event, ready) -> ran.incrementAndGet()));
            Runnable addAll = () -> addUntilItFailsAndThenTheRest(timers);
            addAll.run();
            base.run();
            assertEquals(timers.length, ran.get());
        }
        try (EventBase base = builder.build()) {
            Event[] timers = new Event[40_000];
            Arrays.setAll(timers, i -> base.newTimer((event, ready) -> ran.incrementAndGet()));
            base.execute(() -> addUntilItFailsAndThenTheRest(timers));
            base.run();
            assertEquals(2 * timers.length, ran.get());
        }
        assertEquals(0, reported.get());
    }

    private static void addUntilItFailsAndThenTheRest(Event[] timers) {
        TimeUnit unit = MILLISECONDS;
        int added = 0;
        timers[added++].add(1, unit);
        Heap.fill();
        try {
            for (; added < timers.length; added++) {
                timers[added].add(1, unit);
            }
        } catch (OutOfMemoryError expected) {
            // The event is looked at once there is memory.
        }
        Heap.free();
        assertFalse(timers[added].isPending());
        for (; added < timers.length; added++) {
            assertFalse(timers[added].add(1, unit));
        }
    }

    private static void theExecutorFailsAndIsShutDown(EventBase.Builder builder) throws InterruptedException {
        ScheduledExecutorService executor = builder.buildScheduledExecutor();
        executor.execute(COUNT);
        int accepted = 1;
        Heap.fill();
        try {
            while (true) {
                executor.execute(COUNT);
                accepted++;
            }
        } catch (OutOfMemoryError expected) {
            Heap.free();
        }
        executor.shutdown();
        assertTrue(executor.awaitTermination(30, SECONDS));
        assertEquals(accepted, ran.get());
    }

    private static void aPeriodicTaskIsCancelledWhileTheWorkersHaveIt(EventBase.Builder builder) {
        try (EventBase base = builder.build()) {
            Queue<Runnable> workers = new ArrayDeque<>();
            Future<?> periodic = base.asScheduledExecutor(workers::add).scheduleAtFixedRate(COUNT, 0, 1, HOURS);
            base.runOnce();
            Runnable handedOver = workers.remove();
            Event[] timers = new Event[40_000];
            Arrays.setAll(timers, i -> base.newTimer((event, ready) -> {}));
            TimeUnit unit = NANOSECONDS;
            Heap.fill();
            try {
                for (Event timer : timers) {
                    timer.add(0, unit);
                }
            } catch (OutOfMemoryError inboxCannotGrow) {
                periodic.cancel(false);
                handedOver.run();
            }
            Heap.free();
            assertTrue(periodic.isCancelled());
            base.newTimer((event, ready) -> base.exit()).daemon().add(10, SECONDS);
            assertEquals(RunResult.NOTHING_PENDING, base.run());
        }
    }

    /** The loop is stuck until the first refusal, which is the worst that slow tasks can do. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private static void aFloodIsRefused(EventBase.Builder builder, String kind) {
        try (EventBase base = builder.build().start()) {
            ScheduledExecutorService executor = base.asScheduledExecutor();
            var refused = new CompletableFuture<Void>();
            base.execute(() -> {
                ran.incrementAndGet();
                refused.join();
            });
            await(ran, 1);
            int accepted = 1;
            for (int refusals = 0; refusals < 1000; ) {
                long[] payload = new long[4];
                Runnable task = () -> ran.addAndGet(payload.length / 4);
                try {
                    switch (kind) {
                        case "execute" -> base.execute(task);
                        case "schedule" -> base.schedule(Duration.ZERO, task);
                        default -> executor.schedule(task, 1, NANOSECONDS);
                    }
                    accepted++;
                } catch (RejectedExecutionException refusal) {
                    refused.complete(null);
                    refusals = accepted > 400_000 ? refusals + 1 : refusals;
                }
            }
            await(ran, accepted);
            assertEquals(0, reported.get());
        }
    }
}
