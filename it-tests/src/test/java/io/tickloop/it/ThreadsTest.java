package io.tickloop.it;

import static io.tickloop.Interest.READ;
import static io.tickloop.it.support.Refusals.assertRefused;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.IoEvent;
import io.tickloop.RunResult;
import io.tickloop.it.support.CountingBackend;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ThreadsTest extends OnEveryBackend {
    private static final Duration HOUR = Duration.ofHours(1);

    private final CountingBackend backend = new CountingBackend();
    private EventBase base;

    @BeforeEach
    void openBase() {
        base = open(realTime().wrapBackend(backend::around));
    }

    @Test
    void anAddJustAsTheLoopGoesToSleepFires() throws InterruptedException {
        base.start();
        var fired = new Semaphore(0);
        Event timer = base.newTimer((event, ready) -> fired.release());
        var random = new Random(1);
        for (int i = 0; i < 3000; i++) {
            timer.add(0, NANOSECONDS);
            while (!fired.tryAcquire() && !fired.tryAcquire(random.nextInt(2) * 10L, MICROSECONDS)) {
                Thread.onSpinWait();
            }
        }
        assertEquals(0, fired.availablePermits());
    }

    @Test
    void anAddBetweenTheLoopsLastLookAndItsWaitFires() {
        var late = new CountingBackend() {
            EventBase target;

            @Override
            public void await(long timeoutNanos, Sink sink) throws IOException {
                if (waits.get() == 0) {
                    CompletableFuture.runAsync(() -> target.exitAfter(ms(1))).join();
                }
                super.await(timeoutNanos, sink);
            }
        };
        late.target = open(realTime().wrapBackend(late::around));
        assertEquals(RunResult.EXITED, late.target.runUntilStopped());
    }

    @Test
    void timersAddedDuringAWaitKeepTheirOrderWithTheRest() {
        var late = new CountingBackend() {
            EventBase target;

            @Override
            public void await(long timeoutNanos, Sink sink) {
                CompletableFuture.runAsync(() -> target.schedule(ms(20), () -> note("20")))
                        .join();
                clock.advance(ms(50));
            }
        };
        late.target = open(virtualTime().wrapBackend(late::around));
        late.target.schedule(ms(10), () -> note("10"));
        late.target.schedule(ms(30), () -> note("30"));
        late.target.run();
        assertTrace("50 10", "50 20", "50 30");
    }

    @Test
    void onlyAnEarlierDeadlineWakesTheLoop() throws InterruptedException {
        Event timer = base.schedule(HOUR, () -> {});
        base.start();
        backend.sleeps.acquire();
        timer.add(HOUR.multipliedBy(2));
        base.schedule(HOUR.multipliedBy(3), () -> {});
        assertEquals(0, backend.wakes.get());
        timer.add(HOUR.dividedBy(2));
        assertEquals(1, backend.wakes.get());
    }

    @Test
    void aBusyLoopIsNotWoken() throws InterruptedException {
        CountDownLatch release = block(base.start());
        int before = backend.wakes.get();
        base.execute(() -> {});
        base.schedule(Duration.ZERO, () -> {});
        assertEquals(before, backend.wakes.get());
        release.countDown();
    }

    @Test
    void addCancelAddBeforeTheLoopLooksRunsOnceAtTheLastDeadline() {
        EventBase virtual = open(virtualTime());
        Event timer = virtual.newTimer(noting("t"));
        virtual.newTimer((event, ready) -> onAnotherThread(() -> {
                    assertFalse(timer.add(ms(10)));
                    assertTrue(timer.isPending());
                    assertTrue(timer.cancel());
                    assertFalse(timer.isPending());
                    assertFalse(timer.add(ms(30)));
                }))
                .activate();
        virtual.run();
        assertTrace("30 t [timeout]");
    }

    @Test
    void anotherThreadWithdrawsATimeoutThatWaitsToRun() {
        EventBase virtual = open(virtualTime());
        Event cancelled = virtual.newTimer(noting("cancelled"));
        Event moved = virtual.newTimer(noting("moved"));
        virtual.newTimer((event, ready) -> onAnotherThread(() -> assertTrue(cancelled.cancel() && moved.add(ms(5)))))
                .add(ms(10));
        cancelled.add(ms(10));
        moved.add(ms(10));
        virtual.run();
        assertTrace("15 moved [timeout]");
    }

    @Test
    void cancelAgainstExpiryHasExactlyOneWinner() throws Exception {
        base.start();
        var fired = new AtomicInteger();
        int cancelled = 0;
        var random = new Random(2);
        for (int i = 0; i < 20_000; i++) {
            Event timer = base.schedule(Duration.ZERO, fired::incrementAndGet);
            for (int spins = random.nextInt(300); spins > 0; spins--) {
                Thread.onSpinWait();
            }
            cancelled += timer.cancel() ? 1 : 0;
        }
        base.close();
        assertEquals(20_000, fired.get() + cancelled);
    }

    @Test
    void cancellingTheLastEventEndsTheRun() throws Exception {
        Event timer = base.schedule(HOUR, () -> {});
        IoEvent reader = base.newIo(pipe().source(), READ, noting("reader"));
        for (Event last : List.of(timer, reader)) {
            last.add(HOUR);
            backend.sleeps.drainPermits();
            var run = inBackground(base::run);
            backend.sleeps.acquire();
            last.cancel();
            assertEquals(RunResult.NOTHING_PENDING, run.get());
        }
    }

    @Test
    void aCancelledEventIsCollectedWhileTheLoopSleeps() throws Exception {
        base.schedule(HOUR, () -> {});
        var filed = new WeakReference<>(base.schedule(HOUR.multipliedBy(2), () -> {}));
        base.start();
        backend.sleeps.acquire();
        var unseen = new WeakReference<>(base.schedule(HOUR.multipliedBy(2), () -> {}));
        assertTrue(filed.get().cancel() && unseen.get().cancel());
        awaitTrue(() -> {
            System.gc();
            return filed.refersTo(null) && unseen.refersTo(null);
        });
    }

    @Test
    void theWaitingCancelOutlastsTheCallbackAndItsNewAdd() throws Exception {
        var entered = new CountDownLatch(1);
        var release = new CountDownLatch(1);
        Event timer = base.start().newTimer((event, ready) -> {
            entered.countDown();
            release.await();
            event.add(HOUR);
            note("callback ends");
        });
        timer.activate();
        entered.await();
        assertFalse(timer.cancel());

        var waiting = new FutureTask<>(() -> "cancelled " + timer.cancelAndWait() + " after " + trace);
        Thread waiter = Thread.ofPlatform().start(waiting);
        awaitTrue(() -> waiter.getState() == Thread.State.TIMED_WAITING);
        release.countDown();
        assertEquals("cancelled true after [0 callback ends]", waiting.get());
        assertFalse(timer.isPending());
    }

    @Test
    void theWaitingCancelDoesNotWaitForOthersOrForItself() throws Exception {
        base.newTimer((event, ready) -> note("own " + event.cancelAndWait()))
                .persistent()
                .add(ms(1));
        base.run();
        assertTrace("0 own true");
        block(base.start());
        assertTrue(base.schedule(HOUR, () -> {}).cancelAndWait());
    }

    @Test
    void eachThreadsTasksRunInItsOrderVirtualThreadsToo() throws Exception {
        base.start();
        int[] next = new int[50];
        List<Thread> threads = new ArrayList<>();
        for (int t = 0; t < next.length; t++) {
            int thread = t;
            threads.add((t < 4 ? Thread.ofPlatform() : Thread.ofVirtual()).start(() -> IntStream.range(0, 2000)
                    .forEach(index -> base.execute(() -> assertEquals(index, next[thread]++)))));
        }
        for (Thread thread : threads) {
            thread.join();
        }
        assertEquals(100_000, onLoop(base, () -> IntStream.of(next).sum()));
    }

    @Test
    void aFloodIsRefusedAtTheLimitAndTheLoopRecovers() throws Exception {
        EventBase limited = open(realTime().submissionLimit(100));
        var ran = new AtomicInteger();
        IntStream.range(0, 1000).forEach(i -> limited.execute(ran::incrementAndGet));
        Event earlier = limited.schedule(HOUR, () -> {});
        CountDownLatch release = block(limited.start());

        IntStream.range(0, 100).forEach(i -> limited.execute(ran::incrementAndGet));
        Event refused = limited.newTimer(noting("refused"));
        assertRefused(RejectedExecutionException.class, () -> limited.execute(() -> {}), "100", "submissionLimit");
        assertThrows(RejectedExecutionException.class, () -> refused.add(ms(1)));
        assertThrows(RejectedExecutionException.class, refused::activate);
        assertFalse(refused.isPending());
        assertTrue(earlier.cancel());

        release.countDown();
        awaitTrue(() -> ran.get() == 1100);
        assertTrue(onLoop(limited, () -> true));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aCallThatHasTakenEffectDoesNotThrowThoughTheBackendCannotWake(int failures) throws InterruptedException {
        var broken = new IllegalStateException("no wake");
        var failuresLeft = new AtomicInteger(failures);
        var moody = new CountingBackend() {
            @Override
            public void wake() {
                if (failuresLeft.getAndDecrement() > 0) {
                    throw broken;
                }
                super.wake();
            }
        };
        EventBase asleep = open(realTime().wrapBackend(moody::around)).start();
        moody.sleeps.acquire();
        var ran = new Semaphore(0);
        List<Object> outcomes = new ArrayList<>();
        var caller = new Thread(() -> {
            asleep.execute(ran::release);
            outcomes.add("returned");
        });
        caller.setUncaughtExceptionHandler((thread, error) -> outcomes.add(error));

        caller.start();
        caller.join();

        assertEquals(failures == 1 ? List.of("returned") : List.of(broken, "returned"), outcomes);
        if (failures == 2) {
            asleep.execute(() -> {});
        }
        ran.acquire();
    }

    @Test
    void farTimersDoNotPileUpToTheLimitBehindASleepingLoop() throws InterruptedException {
        var sleeping = new CountingBackend();
        EventBase limited = open(realTime().submissionLimit(10).wrapBackend(sleeping::around));
        limited.schedule(HOUR, () -> {});
        limited.start();
        sleeping.sleeps.acquire();
        IntStream.range(0, 9).forEach(i -> limited.schedule(HOUR.multipliedBy(2), () -> {}));
        assertTrue(sleeping.wakes.get() > 0);
    }

    @Test
    void tasksThatAMoreUrgentFloodStarvesCountAgainstTheLimit() throws InterruptedException {
        EventBase limited = open(realTime().priorities(2).submissionLimit(1000).batchLimit(10));
        limited.newTimer((event, ready) -> event.activate()).priority(0).activate();
        limited.start();
        int accepted = 0;
        for (int round = 0; round < 100; round++) {
            try {
                for (int i = 0; i < 100; i++) {
                    limited.execute(() -> {});
                    accepted++;
                }
            } catch (RejectedExecutionException atTheLimit) {
                assertTrue(accepted >= 1000);
            }
            long turns = limited.statistics().turns();
            awaitTrue(() -> limited.statistics().turns() > turns + 20);
        }
        assertTrue(accepted <= 1100, accepted + " were accepted");
        limited.close();
        takeErrors().forEach(error -> assertInstanceOf(IllegalStateException.class, error));
    }
}
