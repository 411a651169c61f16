package io.tickloop.netty;

import static io.tickloop.netty.TickloopTimerTest.onAnotherThread;
import static io.tickloop.netty.TimerContract.NOTHING;
import static java.util.concurrent.TimeUnit.DAYS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.netty.util.Timeout;
import io.tickloop.EventBase;
import io.tickloop.MonotonicClock;
import io.tickloop.testkit.ManualClock;
import io.tickloop.testkit.VirtualTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Threads that meet in the timer's registry. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
class RacesTest {
    @AutoClose
    private final EventBase base = EventBase.create().start();

    private final boolean ownsBase;
    private final TickloopTimer timer;

    RacesTest(boolean ownsBase) {
        this.ownsBase = ownsBase;
        timer = ownsBase ? new TickloopTimer(Runnable::run, 0, base, System::nanoTime) : new TickloopTimer(base);
    }

    @Test
    void aTimeoutEitherRunsOrIsCancelled() throws Exception {
        Set<Timeout> ran = ConcurrentHashMap.newKeySet();
        List<Timeout> added = new ArrayList<>();
        Set<Timeout> cancelled = new HashSet<>();
        for (int i = 0; i < 50_000; i++) {
            added.add(timer.newTimeout(ran::add, 0, DAYS));
            // A lag that varies, so that some cancels come just as the loop gets to the timeout.
            Timeout recent = added.get(i - i % 1_000 / 2);
            if (recent.cancel()) {
                assertTrue(cancelled.add(recent));
            }
        }
        TimerContract.awaitTask(timer, 1);

        assertEquals(0, timer.pendingTimeouts());
        assertEquals(Set.of(), timer.stop());
        added.forEach(timeout -> assertNotEquals(ran.contains(timeout), cancelled.contains(timeout)));
    }

    @Test
    void aLongTimeoutThatGetsItsEventMeanwhileEitherRunsOrIsCancelled() throws Exception {
        var clock = new ManualClock();
        try (EventBase virtual = VirtualTime.builder(clock).build().start()) {
            var racing = new TickloopTimer(Runnable::run, 0, virtual, ownsBase ? clock : null);
            Set<Timeout> ran = ConcurrentHashMap.newKeySet();
            List<Timeout> added = new ArrayList<>();
            for (int i = 0; i < 20_000; i++) {
                added.add(racing.newTimeout(ran::add, 1 + i % 3, DAYS));
                added.get(i - i % 200 / 2).cancel();
            }
            TimerContract.awaitTask(racing, DAYS.toMillis(4));

            assertEquals(0, racing.pendingTimeouts());
            added.forEach(timeout -> assertNotEquals(ran.contains(timeout), timeout.isCancelled()));
        }
    }

    @Test
    void ofTwoThreadsThatCancelATimeoutOneWins() throws Exception {
        List<Timeout> added = addFarOff(50_000);
        var together = new CyclicBarrier(2);
        Callable<Long> canceller = () -> {
            together.await();
            return added.stream().filter(Timeout::cancel).count();
        };
        Future<Long> other = onAnotherThread(canceller);

        assertEquals(added.size(), canceller.call() + other.get());
        assertEquals(0, timer.pendingTimeouts());
    }

    @Test
    void threadsThatShareAStripeLoseNoSlot() throws Exception {
        var registry = new TimeoutRegistry(timer);
        var together = new CyclicBarrier(3);
        Callable<Integer> producer = () -> {
            together.await();
            int added = 0;
            for (; added < 500_000; added++) {
                registry.add(NOTHING, DAYS.toNanos(1));
            }
            return added;
        };
        int added = 0;
        for (var each : List.of(inFirstStripe(producer), inFirstStripe(producer), inFirstStripe(producer))) {
            added += each.get();
        }

        assertEquals(added, registry.pending());
        assertEquals(added, registry.snapshot().size());
    }

    @Test
    void aWalkFindsATimeoutBehindPagesThatComeAndGo() throws Exception {
        var kept = new CompletableFuture<Timeout>();
        Callable<Boolean> producer = () -> {
            List<Timeout> firstPage = addFarOff(TimeoutPage.SIZE);
            firstPage.subList(1, TimeoutPage.SIZE).forEach(Timeout::cancel);
            kept.complete(firstPage.get(0));
            for (int i = 0; i < 5_000; i++) {
                addFarOff(TimeoutPage.SIZE).forEach(Timeout::cancel);
            }
            return true;
        };
        Future<Boolean> producing = onAnotherThread(producer);
        kept.get();
        while (!producing.isDone()) {
            assertNotEquals(0, timer.pendingTimeouts());
        }

        assertTrue(producing.get());
        assertEquals(Set.of(kept.get()), timer.stop());
    }

    @SuppressWarnings("deprecation") // Java 17 has no threadId().
    private static <T> Future<T> inFirstStripe(Callable<T> work) {
        var result = new FutureTask<>(work);
        Stream.generate(() -> new Thread(result))
                .filter(thread -> thread.getId() % TimeoutRegistry.STRIPES == 0)
                .findFirst()
                .orElseThrow()
                .start();
        return result;
    }

    @Test
    void aTimeoutIsEitherCancelledOrReturnedByAStop() throws Exception {
        for (int round = 0; round < 20; round++) {
            var racing = ownsBase ? new TickloopTimer() : new TickloopTimer(base);
            Set<Timeout> pending = ConcurrentHashMap.newKeySet();
            List<Timeout> added = Stream.generate(() -> racing.newTimeout(NOTHING, 1, DAYS))
                    .limit(100 * TimeoutPage.SIZE)
                    .toList();
            pending.addAll(added);
            var together = new CyclicBarrier(2);
            Future<Boolean> canceller = onAnotherThread(() -> {
                together.await();
                for (int i = added.size() - 1; i > 0; i--) {
                    if (added.get(i).cancel()) {
                        pending.remove(added.get(i));
                    }
                }
                return true;
            });
            together.await();
            Set<Timeout> returned = racing.stop();
            canceller.get();

            assertEquals(pending, returned);
        }
    }

    @Test
    void aStopWaitsForARunningTaskWhoseWholePageHasEnded() throws Exception {
        var begun = new Semaphore(0);
        var mayEnd = new Semaphore(0);
        var ended = new AtomicBoolean();
        timer.newTimeout(
                own -> {
                    begun.release();
                    mayEnd.acquire();
                    ended.set(true);
                },
                0,
                DAYS);
        begun.acquire();
        addFarOff(TimeoutPage.SIZE - 1).forEach(Timeout::cancel);
        long pending = timer.pendingTimeouts();
        var stop = new FutureTask<>(() -> timer.stop().isEmpty() && ended.get());
        TimerContract.startUntilItWaits(stop);
        mayEnd.release();

        assertEquals(0, pending);
        assertTrue(stop.get());
    }

    @Test
    void aStopReturnsATimeoutWhoseAddIsInProgress() throws Exception {
        var holdsNextRead = new AtomicBoolean();
        var isReading = new Semaphore(0);
        var mayRead = new Semaphore(0);
        try (EventBase slow = EventBase.builder()
                .clock(() -> {
                    if (holdsNextRead.getAndSet(false)) {
                        isReading.release();
                        mayRead.acquireUninterruptibly();
                    }
                    return 0;
                })
                .build()) {
            var racing = new TickloopTimer(slow);
            holdsNextRead.set(true);
            Future<Timeout> add = onAnotherThread(() -> racing.newTimeout(NOTHING, 1, DAYS));
            isReading.acquire();
            Future<Set<Timeout>> stop = onAnotherThread(racing::stop);
            while (!racing.isStopped()) {
                Thread.onSpinWait();
            }
            mayRead.release();

            assertEquals(Set.of(add.get()), stop.get());
            assertFalse(((LoopTimeout) add.get()).event.isPending());
        }
    }

    @Test
    void anAddThatIsHeldUpDoesNotHoldUpTheTimeoutsBeforeIt() throws Exception {

        var isReading = new Semaphore(0);
        var mayRead = new Semaphore(0);
        var holdsNextRead = new AtomicBoolean();
        MonotonicClock clock = () -> {
            if (holdsNextRead.getAndSet(false)) {
                isReading.release();
                mayRead.acquireUninterruptibly();
            }
            return 0;
        };
        try (EventBase slow = EventBase.builder().clock(clock).build()) {
            var racing = new TickloopTimer(Runnable::run, 0, slow, ownsBase ? clock : null);
            var ran = new AtomicBoolean();
            Future<Timeout> adds = onAnotherThread(() -> {
                racing.newTimeout(timeout -> ran.set(true), 0, DAYS);
                holdsNextRead.set(true);
                return racing.newTimeout(NOTHING, 1, DAYS);
            });
            isReading.acquire();
            try {
                onAnotherThread(slow::runNonBlocking).get(5, TimeUnit.SECONDS);
            } finally {
                mayRead.release();
            }
            assertTrue(ran.get());
            assertEquals(Set.of(adds.get()), racing.stop());
        }
    }

    private List<Timeout> addFarOff(int count) {
        return Stream.generate(() -> timer.newTimeout(NOTHING, 1, DAYS))
                .limit(count)
                .toList();
    }
}
