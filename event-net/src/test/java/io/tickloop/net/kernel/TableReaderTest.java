package io.tickloop.net.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.net.kernel.SocketTable.Ends;
import io.tickloop.net.kernel.SocketTable.SendQueue;
import io.tickloop.net.kernel.SocketTable.Waiting;
import io.tickloop.net.kernel.TableReader.Question;
import io.tickloop.testkit.ManualClock;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableReaderTest {
    private static final SendQueue EMPTY = new SendQueue(0, Waiting.FOR_ROOM);

    private final Semaphore answers = new Semaphore(0);
    private final List<Set<Ends>> readings = new CopyOnWriteArrayList<>();

    private static Ends socket(int port) {
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        return new Ends(address, address);
    }

    private Map<Ends, SendQueue> findAll(Set<Ends> sockets) {
        readings.add(sockets);
        return sockets.stream().collect(Collectors.toMap(ends -> ends, ends -> EMPTY));
    }

    @Test
    void questionsShareAReadingThatBeginsAfterThem() throws Exception {
        var begun = new CompletableFuture<Void>();
        var asked = new CompletableFuture<Void>();
        var reader = new BackgroundReader(sockets -> {
            begun.complete(null);
            asked.join();
            return findAll(sockets);
        });

        reader.ask(socket(1), Duration.ZERO, answers::release);
        begun.get();
        reader.ask(socket(2), Duration.ZERO, answers::release);
        reader.ask(socket(3), Duration.ZERO, answers::release);
        asked.complete(null);
        answers.acquire(3);

        assertEquals(List.of(Set.of(socket(1)), Set.of(socket(2), socket(3))), readings);
    }

    /** Asks once for each reading, which takes the given time. Returns when each began. */
    private List<Long> takeReadings(Duration... times) throws InterruptedException {
        var skipped = new AtomicLong();
        LongSupplier clock = () -> System.nanoTime() + skipped.get();
        List<Long> starts = new CopyOnWriteArrayList<>();
        SocketTable table = sockets -> {
            starts.add(clock.getAsLong());
            skipped.addAndGet(times[readings.size()].toNanos());
            return findAll(sockets);
        };
        var reader = new BackgroundReader(table, clock);
        for (int i = 0; i < times.length; i++) {
            reader.ask(socket(i), Duration.ZERO, answers::release);
            answers.acquire();
        }
        return starts;
    }

    @Test
    void aTableThatIsSlowToReadIsReadForATwentiethOfTheTime() throws Exception {
        Duration slow = Duration.ofMillis(2);

        List<Long> starts = takeReadings(slow, slow, slow, slow);

        assertTrue(starts.get(3) - starts.get(1) >= 2 * 20 * slow.toNanos());
    }

    /** A rest of 19 hours would outlast the test. */
    @Test
    void aPauseOfTheJvmDuringAReadingDoesNotPutTheNextOneOff() throws Exception {
        Duration pause = Duration.ofHours(1);

        assertEquals(4, takeReadings(pause, Duration.ZERO, pause, Duration.ZERO).size());
    }

    @Test
    void aPatientQuestionWaitsForOneThatIsNot() throws Exception {
        var reader = new BackgroundReader(this::findAll);

        reader.ask(socket(1), Duration.ofHours(1), answers::release);
        reader.ask(socket(2), Duration.ZERO, answers::release);
        answers.acquire(2);

        assertEquals(List.of(Set.of(socket(1), socket(2))), readings);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void onlyASecondMissMeansUnknown(int misses) throws Exception {
        var calls = new AtomicInteger();
        var reader = new BackgroundReader(sockets -> calls.incrementAndGet() <= misses ? Map.of() : findAll(sockets));

        Question question = reader.ask(socket(1), Duration.ZERO, answers::release);
        answers.acquire();

        assertTrue(question.isAnswered());
        assertEquals(misses == 1 ? EMPTY : null, question.answer());
    }

    /** A wait of an hour would outlast the test. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aQuestionThatWasMissedDoesNotWaitForAPatientOne(boolean heapWasFull) throws Exception {
        var begun = new CompletableFuture<Void>();
        var asked = new CompletableFuture<Void>();
        var reader = new BackgroundReader(sockets -> {
            boolean isFirst = begun.complete(null);
            asked.join();
            if (isFirst && heapWasFull) {
                throw new OutOfMemoryError("for the test");
            }
            return isFirst ? Map.of() : findAll(sockets);
        });

        Question urgent = reader.ask(socket(1), Duration.ZERO, answers::release);
        begun.get();
        reader.ask(socket(2), Duration.ofHours(1), answers::release);
        asked.complete(null);
        answers.acquire(2);

        assertEquals(EMPTY, urgent.answer());
    }

    /**
     * The reading thread looks at the clock without the monitor as it starts, and just before and after each reading.
     * The second question comes before the first reading, which so answers it too. Then the clock makes the thread's
     * idle wait an hour long, which would outlast the test.
     */
    @Test
    void aQuestionWakesTheThreadAfterOneThatCameAsAReadingBegan() throws Exception {
        Thread asker = Thread.currentThread();
        var reader = new CompletableFuture<TableReader>();
        var looks = new AtomicInteger();
        var idle = new CompletableFuture<Void>();
        LongSupplier clock = () -> {
            if (!Thread.holdsLock(reader.join()) && looks.incrementAndGet() == 2) {
                reader.join().ask(socket(2), Duration.ZERO, answers::release);
            }
            boolean goesIdle = looks.get() == 3
                    && !Thread.currentThread().equals(asker)
                    && Thread.holdsLock(reader.join())
                    && idle.complete(null);
            return goesIdle ? -Duration.ofHours(1).toNanos() : 0;
        };
        reader.complete(new BackgroundReader(this::findAll, clock));
        reader.get().ask(socket(1), Duration.ZERO, answers::release);
        idle.get();

        reader.get().ask(socket(3), Duration.ZERO, answers::release);
        answers.acquire(3);

        assertEquals(List.of(Set.of(socket(1), socket(2)), Set.of(socket(3))), readings);
    }

    /** The JVM throws the second kind if the heap fills while it links a lambda. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFullHeapLosesNoAnswer(boolean whileLinking) throws Exception {
        var calls = new AtomicInteger();
        Runnable failsAtFirst = () -> {
            // The first reading fails, and then the first wake.
            if (Set.of(1, 3).contains(calls.incrementAndGet())) {
                var full = new OutOfMemoryError("for the test");
                throw whileLinking ? new InternalError(full) : full;
            }
        };
        var reader = new BackgroundReader(sockets -> {
            failsAtFirst.run();
            return findAll(sockets);
        });

        Question question = reader.ask(socket(1), Duration.ZERO, () -> {
            failsAtFirst.run();
            answers.release();
        });
        answers.acquire();

        assertEquals(EMPTY, question.answer());
    }

    @ParameterizedTest
    @ValueSource(strings = {"system", "cached", "coarse", "manual"})
    void onlyAClockThatStandsStillHasTheTableReadOnItsLoop(String clock) throws Exception {
        EventBase.Builder builder = EventBase.builder();
        switch (clock) {
            case "cached" -> builder.cachedTime();
            case "coarse" -> builder.clock(() -> System.nanoTime() / 10_000_000 * 10_000_000);
            case "manual" -> builder.clock(new ManualClock());
            default -> {}
        }
        var onLoop = new CompletableFuture<Boolean>();
        try (EventBase base = builder.build().start()) {
            SocketTable table = sockets -> {
                onLoop.complete(base.isLoopThread());
                return findAll(sockets);
            };

            base.execute(() -> TableReader.of(base, table).ask(socket(1), Duration.ZERO, answers::release));

            assertEquals(clock.equals("manual"), onLoop.get());
        }
    }
}
