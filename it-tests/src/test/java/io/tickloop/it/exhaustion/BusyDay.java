package io.tickloop.it.exhaustion;

import static io.tickloop.Interest.READ;
import static io.tickloop.it.support.Refusals.assertContains;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Callback;
import io.tickloop.CommonTimeout;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.RunResult;
import io.tickloop.Watcher;
import io.tickloop.core.Invariants;
import io.tickloop.testkit.ManualClock;
import io.tickloop.testkit.VirtualTime;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.SelectableChannel;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Uses every part of a base, on and off the loop, in amounts that make each structure grow and shrink. A call that runs
 * out of memory must have changed nothing, and is repeated. In the end, all that was accepted must have run once.
 */
public final class BusyDay implements BiConsumer<String, Boolean> {
    /** More than fit one chunk of the inbox, or than a timer queue keeps room for. */
    private static final int MANY = 36_000;

    /** More than fit one page of a run queue. */
    private static final int SOME = 140;

    private final ManualClock clock = new ManualClock();
    private final List<Event> events = new ArrayList<>();
    private final List<Future<?>> futures = new ArrayList<>();
    private final List<Throwable> errors = new ArrayList<>();
    private EventBase base;
    private int many;
    private int expected;
    private int ran;

    @Override
    public void accept(String timerQueue, Boolean large) {
        many = large ? MANY : SOME;
        EventBase.Builder builder = repeated(() -> VirtualTime.builder(clock)
                .backend("nio")
                .timerQueue(timerQueue)
                .priorities(3)
                .batchLimit(MANY)
                .errorHandler((event, error) -> errors.add(error)));
        base = repeated(builder::build);
        try {
            Pipe pipe = Pipe.open();
            try (var source = pipe.source();
                    var sink = pipe.sink()) {
                source.configureBlocking(false);
                sink.write(ByteBuffer.allocate(1));
                live(source);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        errors.removeIf(error -> error instanceof OutOfMemoryError || "planned".equals(error.getMessage()));
        if (!errors.isEmpty()) {
            throw new AssertionError("A callback has failed", errors.getFirst());
        }
    }

    private void live(SelectableChannel readable) {
        ScheduledExecutorService executor = repeated(base::asScheduledExecutor);
        repeat(() -> base.execute(() -> submitEverything(executor, readable, SOME)));
        submitEverything(executor, readable, many);
        runOut();

        repeat(() -> base.execute(() -> submitEverything(executor, readable, many)));
        runOut();
        assertTrue(futures.stream().allMatch(future -> future.state() == Future.State.SUCCESS));

        watchARefusedChannel();
        shutDownAnotherExecutor();

        // An exit and the close run tasks and place activations by another way.
        submitTasks(SOME);
        IntStream.range(0, SOME).forEach(i -> activate(timer(1)));
        repeat(() -> base.execute(() -> {
            base.exit();
            repeat(() -> base.execute(() -> activate(timer(1))));
            activate(timer(0)); // This ends the batch, and so leaves that task to the exit.
        }));
        base.exit();
        runOut();
        submitTasks(SOME);
        Future<?> far = repeated(() -> executor.schedule(() -> {}, 1, HOURS));
        expected++;
        repeated(() -> base.onClose(() -> ran++));
        repeat(base::close);
        assertEquals(expected, ran);
        assertTrue(far.isCancelled() && executor.isTerminated());
    }

    /** The shutdown has to look through the inbox, and leave what is not its own in order. */
    private void shutDownAnotherExecutor() {
        ScheduledExecutorService other = repeated(base::asScheduledExecutor);
        int[] ticks = {0};
        Future<?> periodic = repeated(() -> other.scheduleAtFixedRate(() -> ticks[0]++, 1, 1, MILLISECONDS));
        repeated(() -> base.schedule(Duration.ofNanos(3_500_000), base::exit));
        assertEquals(RunResult.EXITED, base.run());
        submitTasks(SOME);
        repeat(() -> other.execute(() -> ran--));
        assertEquals(2, repeated(other::shutdownNow).size());
        assertTrue(ticks[0] > 0 && periodic.isCancelled() && other.isTerminated());
        runOut();
    }

    private void watchARefusedChannel() {
        try (DatagramChannel channel = DatagramChannel.open()) {
            channel.configureBlocking(false);
            watch(ticking(0, 0), callback -> base.newIo(channel, READ, callback));
            channel.configureBlocking(true);
            runOut();
            assertTrue(
                    errors.removeIf(error -> String.valueOf(error.getMessage()).contains("blocking channel")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void runOut() {
        RunResult result = base.run();
        while (result == RunResult.EXITED) {
            result = base.run();
        }
        assertEquals(RunResult.NOTHING_PENDING, result);
        Allocations.exempt(() -> Invariants.check(base, events));
        assertEquals(expected, ran, "runs");
    }

    private void submitEverything(ScheduledExecutorService executor, SelectableChannel readable, int count) {
        submitTasks(Math.min(count, 17_000));
        submitTimers(count);
        submitWatchers(readable);
        submitCommands(executor);
        for (int i = 0; i < SOME; i++) {
            int delay = i % 3;
            expected += 2;
            futures.add(repeated(() -> executor.schedule(() -> ran++, delay, MILLISECONDS)));
            repeat(() -> executor.execute(() -> ran++));
            Future<?> cancelled = repeated(() -> executor.schedule(() -> ran--, 1, MILLISECONDS));
            assertTrue(repeated(() -> cancelled.cancel(false)));
        }
    }

    private void submitCommands(ScheduledExecutorService executor) {
        Runnable task = () -> ran++;
        for (int i = 0; i < 4 * SOME; i++) {
            repeat(() -> executor.execute(task));
            expected++;
        }
    }

    private void submitTasks(int count) {
        Runnable task = () -> ran++;
        for (int i = 0; i < count; i++) {
            repeat(() -> base.execute(task));
            expected++;
        }
    }

    private void submitTimers(int count) {
        CommonTimeout[] common = new CommonTimeout[20];
        Arrays.setAll(common, i -> repeated(() -> base.commonTimeout(Duration.ofMillis(1 + i))));
        for (int i = 0; i < count; i++) {
            int number = i;
            Event timer = timer(i < SOME ? i % 3 : 1);
            long earliest = base.now() + 1_000_000;
            change(timer, () -> timer.add(1 + number % 50, MILLISECONDS));
            switch (i % (i < SOME ? 7 : 2)) {
                case 1 -> change(timer, () -> timer.add(common[number % common.length]));
                case 2 -> change(timer, () -> timer.addAt(earliest - 2_000_000));
                case 3 -> change(timer, () -> timer.add(1, SECONDS));
                case 4 -> {
                    change(timer, timer::cancel);
                    activate(timer);
                }
                default -> {}
            }
        }
        Callback<Event> thrice = ticking(3, 0);
        Event ticker = repeated(() -> base.newTimer(thrice).persistent());
        change(ticker, () -> ticker.add(common[0]));
    }

    private void submitWatchers(SelectableChannel readable) {
        for (int i = 0; i < SOME; i++) {
            Callback<Event> twice = ticking(2, 0);
            IoEvent reader = repeated(() -> base.newIo(readable, READ, twice).persistent());
            change(reader, () -> reader.add(1, HOURS));
        }
        watch(ticking(3, 2), callback -> base.newIo(readable, READ, callback).persistent());
        watch(ticking(3, 2), base::newIdle);
        Watcher signal = repeated(() -> base.newSignal("WINCH", ticking(0, 0)));
        change(signal, signal::add);
        change(signal, signal::cancel);
        watch(ticking(2, 0), base::newPrepare);
        watch(ticking(2, 0), base::newCheck);
        watch(ticking(1, 0), callback -> base.newWallTimer(Instant.EPOCH, callback));
        watch(ticking(3, 0), callback -> base.newWallTimer(Duration.ofMillis(5), Duration.ZERO, callback));
        Callback<Event> once = ticking(1, 0);
        IoEvent paused = repeated(() -> base.newIo(readable, Interest.NONE, once));
        change(paused, () -> paused.add(3, MILLISECONDS));
    }

    private void watch(Callback<Event> callback, Function<Callback<Event>, Watcher> kind) {
        Watcher watcher = repeated(() -> kind.apply(callback));
        events.add(watcher);
        change(watcher, watcher::add);
    }

    /** A one-shot timer that is expected to run once. */
    private Event timer(int priority) {
        Event timer = repeated(() -> base.newTimer((event, ready) -> ran++));
        if (priority != 1) {
            repeated(() -> timer.priority(priority));
        }
        expected++;
        events.add(timer);
        return timer;
    }

    /** Runs so many times, of which the first ones throw. */
    private Callback<Event> ticking(int runs, int failures) {
        int[] count = {0};
        expected += runs;
        return (event, ready) -> {
            ran++;
            if (++count[0] <= failures) {
                throw new IOException("planned");
            }
            if (count[0] == runs) {
                change(event, event::cancel);
            }
        };
    }

    private void activate(Event event) {
        change(event, event::activate);
    }

    /** Repeats a call until it returns, and checks each time that it throws that the event is as it was. */
    private void change(Event event, Runnable call) {
        boolean pending = event.isPending();
        while (true) {
            try {
                call.run();
                return;
            } catch (OutOfMemoryError injected) {
                assertEquals(pending, event.isPending(), "pending after a call that threw");
            }
        }
    }

    private static void repeat(Runnable call) {
        repeated(() -> {
            call.run();
            return true;
        });
    }

    private static <T> T repeated(Supplier<T> call) {
        while (true) {
            try {
                return call.get();
            } catch (OutOfMemoryError injected) {
                assertContains(injected.getMessage(), "injected");
            } catch (ServiceConfigurationError wrapped) {
                assertInstanceOf(OutOfMemoryError.class, wrapped.getCause());
            }
        }
    }
}
