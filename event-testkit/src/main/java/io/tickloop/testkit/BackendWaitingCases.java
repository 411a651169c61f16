package io.tickloop.testkit;

import static io.tickloop.testkit.Report.READ;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.spi.Backend;
import java.io.IOException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** What ends a wait, and what does not. */
abstract class BackendWaitingCases extends BackendCases {
    /** So many that a backend which caps its waits cannot hide a lost wake behind the cap. */
    private static final int ROUNDS = 200;

    BackendWaitingCases(BackendConformance suite) {
        super(suite);
    }

    @Test
    @Checks(Rule.TIMEOUT)
    void aTimeoutEndsTheWait() throws Exception {
        watchedOrNot(() -> {
            expectPromptWaits(0, () -> {});
            expectPromptWaits(1, () -> {});
            expectPromptWaits(100_000, () -> {});
        });
    }

    @Test
    @Checks(Rule.TIMEOUT)
    void shortTimeoutsDoNotSpin() throws Exception {
        watchedOrNot(() -> {
            for (int i = 0; i < 20; i++) {
                expectQuietFor(Duration.ofNanos(300_000));
                expectQuietFor(Duration.ofNanos(1_900_000));
            }
        });
    }

    @Test
    @Checks(Rule.WAKE)
    void aWakeBeforeTheWaitEndsIt() throws Exception {
        watchedOrNot(() -> expectPromptWaits(PATIENCE.toNanos(), backend()::wake));
    }

    @Test
    @Checks(Rule.WAKE)
    void aWakeSurvivesChangesAndAFlush() throws Exception {
        DatagramChannel channel = channels.datagram();
        watchedOrNot(() -> expectPromptWaits(PATIENCE.toNanos(), () -> {
            backend().wake();
            unwatch(watch(channel, READ));
            unwatch(watch(channel, READ));
            backend().flush();
        }));
    }

    @Test
    @Checks(Rule.WAKE)
    void aWakeSurvivesAnUnwatchThatIsLeftToTheWait() throws Exception {
        DatagramChannel channel = channels.datagram();
        watchedOrNot(() -> expectPromptWaits(PATIENCE.toNanos(), () -> {
            backend().wake();
            unwatch(watch(channel, READ));
        }));
    }

    @Test
    @Checks(Rule.WAKE)
    void aWakeFromAnotherThreadEndsEvenTheLongestWaits() throws Exception {
        watchedOrNot(() -> {
            for (long timeout : new long[] {Backend.FOREVER, Backend.FOREVER - 1, TimeUnit.DAYS.toNanos(50)}) {
                var woken = new AtomicBoolean();
                Future<Boolean> waker = meanwhile(() -> {
                    woken.set(true);
                    backend().wake();
                });
                awaitUntil(timeout, woken::get);
                waker.get();
            }
        });
    }

    @Test
    @Checks(Rule.WAKE)
    void aWakeThatRacesWithTheWaitIsNotLost() throws Exception {
        ExecutorService waker = Executors.newSingleThreadExecutor();
        try {
            watchedOrNot(() -> expectPromptWaits(PATIENCE.toNanos(), () -> waker.execute(backend()::wake)));
        } finally {
            waker.shutdownNow();
        }
    }

    @Test
    @Checks(Rule.WAKE)
    void wakesNeverBlockAndAreUsedUp() throws Exception {
        watchedOrNot(() -> {
            // More than a pipe holds.
            for (int i = 0; i < 70_000; i++) {
                backend().wake();
            }
            expectQuiet();
        });
    }

    @Test
    @Checks(Rule.INTERRUPT)
    void doesNotWaitWhileTheInterruptFlagIsSet() throws Exception {
        watchedOrNot(() -> {
            Thread.currentThread().interrupt();
            expectPromptWaits(PATIENCE.toNanos(), () -> {});
            assertTrue(Thread.interrupted(), "the flag must stay set");
            expectQuiet();
            assertFalse(Thread.interrupted(), "the flag must stay clear");
        });
    }

    @Test
    @Checks(Rule.INTERRUPT)
    void reportsWhileTheInterruptFlagIsSet() throws IOException {
        Pipe pipe = channels.readablePipe();
        SuiteWatch watch = watch(pipe.source(), READ);
        Thread.currentThread().interrupt();
        expect(watch, READ);
        assertTrue(Thread.interrupted(), "the flag must stay set");
        assertTrue(pipe.source().isOpen());
    }

    @Test
    @Checks(Rule.INTERRUPT)
    void anInterruptEndsTheWait() throws Exception {
        Thread waiter = Thread.currentThread();
        watchedOrNot(() -> {
            Future<Boolean> interrupter = meanwhile(waiter::interrupt);
            awaitUntil(Backend.FOREVER, waiter::isInterrupted);
            assertTrue(Thread.interrupted(), "the flag must stay set");
            interrupter.get();
            expectQuiet();
        });
    }

    /** A backend may wait in another way while it watches nothing. */
    private void watchedOrNot(Action check) throws Exception {
        check.run();
        watchSilence();
        check.run();
    }

    private void expectPromptWaits(long timeoutNanos, Action beforeEach) throws Exception {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (int i = 0; i < ROUNDS; i++) {
            beforeEach.run();
            assertEquals(Map.of(), await(timeoutNanos));
            assertTrue(until(deadline) > 0, "waits went on when they should have ended");
        }
    }

    private void awaitUntil(long timeoutNanos, BooleanSupplier done) throws IOException {
        for (int returns = 0; !done.getAsBoolean(); returns++) {
            assertTrue(returns < MOST_RETURNS, "the backend returns so often that the loop would spin");
            assertEquals(Map.of(), await(timeoutNanos));
        }
    }
}
