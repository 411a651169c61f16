package io.tickloop.it.executor;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** What the Javadoc of {@code ExecutorService} says about submitting and shutting down. */
@SuppressWarnings("FutureReturnValueIgnored")
class ExecutorContractTest extends OnEveryExecutor {
    @Test
    void tasksRunInOrderOfSubmission() throws Exception {
        assumeTrue(threads == 1, "only one thread keeps an order");
        for (int i = 0; i < 3; i++) {
            executor.execute(() -> trace.add("e"));
            executor.schedule(() -> trace.add("s"), 0, SECONDS);
        }
        executor.submit(() -> {}).get();
        assertTrace("e", "s", "e", "s", "e", "s");
    }

    @Test
    void badArgumentsAreRefused() {
        assertThrows(IllegalArgumentException.class, () -> executor.scheduleAtFixedRate(() -> {}, 0, 0, SECONDS));
        assertThrows(IllegalArgumentException.class, () -> executor.scheduleWithFixedDelay(() -> {}, 0, -1, SECONDS));
        assertThrows(IllegalArgumentException.class, () -> executor.invokeAny(List.of()));
        assertThrows(NullPointerException.class, () -> executor.execute(null));
        assertThrows(NullPointerException.class, () -> executor.schedule((Callable<?>) null, 1, SECONDS));
        assertThrows(NullPointerException.class, () -> executor.schedule(() -> {}, 1, null));
    }

    @Test
    void shutdownNowInterruptsAndReturnsWhatNeverRan() throws Exception {
        Future<?> running = occupy();
        Future<?> waiting = executor.submit(() -> note("waiting"));
        Future<?> delayed = executor.schedule(() -> note("delayed"), 1, HOURS);
        assertEquals(Set.of(waiting, delayed), Set.copyOf(executor.shutdownNow()));
        assertTrue(executor.awaitTermination(30, SECONDS));
        assertInstanceOf(InterruptedException.class, running.exceptionNow());
        assertTrace();
    }

    @Test
    void aTaskThatRacesWithShutdownIsRefusedOrRun() throws Exception {
        var ran = new AtomicInteger();
        var producer = inBackground(() -> {
            List<Future<?>> accepted = new ArrayList<>();
            try {
                while (accepted.size() < 1_000_000) {
                    accepted.add(executor.schedule(ran::incrementAndGet, accepted.size() % 2, MICROSECONDS));
                }
            } catch (RejectedExecutionException refusal) {
                assertTrue(executor.isShutdown());
            }
            return accepted;
        });
        awaitTrue(() -> ran.get() > 1000);
        executor.close();
        List<Future<?>> accepted = producer.get();
        // The JDK's has a third way: it may accept the one task that overlaps the shutdown, and cancel it.
        int cancelled = isJdk() && accepted.getLast().isCancelled() ? 1 : 0;
        assertEquals(accepted.size() - cancelled, ran.get());
    }

    @Test
    void reactorRunsOnIt() {
        Scheduler scheduler = Schedulers.fromExecutorService(executor);
        List<String> result = Flux.interval(ms(1), scheduler)
                .take(3)
                .map(tick -> "tick " + tick)
                .concatWith(Mono.<String>never().timeout(ms(2), Mono.just("timed out"), scheduler))
                .publishOn(scheduler)
                .collectList()
                .block();
        assertEquals(List.of("tick 0", "tick 1", "tick 2", "timed out"), result);
        scheduler.dispose();
        assertTrue(executor.isShutdown());
    }

    @Test
    void aTaskOfATaskDoesNotPassAnEarlierOneOfAnotherThread() throws Exception {
        assumeTrue(threads == 1, "only one thread keeps an order");
        executor.submit(() -> {
                    onAnotherThread(() -> executor.execute(() -> trace.add("other thread")));
                    return executor.submit(() -> trace.add("own"));
                })
                .get()
                .get();
        assertTrace("other thread", "own");
    }

    @Test
    void everyWayToSubmitIsRefusedAfterShutdown() {
        executor.shutdown();
        executor.shutdown();
        for (Callable<?> call : List.<Callable<?>>of(
                () -> executor.submit(failing()),
                () -> executor.submit(() -> {}, "a"),
                () -> executor.schedule(failing(), 1, HOURS),
                () -> executor.scheduleAtFixedRate(() -> {}, 1, 1, HOURS),
                () -> executor.scheduleWithFixedDelay(() -> {}, 1, 1, HOURS),
                () -> executor.invokeAll(List.of(failing())),
                () -> executor.invokeAny(List.of(failing())))) {
            assertThrows(RejectedExecutionException.class, call::call);
        }
    }

    @Test
    void shutdownNowDoesNotWaitForATaskThatIsStuck() throws Exception {
        Semaphore release = jam();
        Future<?> waiting = executor.submit(() -> note("ran"));
        assertEquals(List.of(waiting), executor.shutdownNow());
        assertEquals(List.of(), executor.shutdownNow());
        assertTrue(executor.isShutdown());
        assertFalse(executor.isTerminated());
        release.release();
        assertTrue(executor.awaitTermination(30, SECONDS));
        assertTrace();
    }

    @Test
    void awaitTerminationNoticesAnInterruptOnlyIfItWaits() throws Exception {
        Thread.currentThread().interrupt();
        assertFalse(executor.awaitTermination(0, SECONDS));
        assertThrows(InterruptedException.class, () -> executor.awaitTermination(1, HOURS));
        assertFalse(executor.isShutdown() || executor.isTerminated());
    }

    @Test
    void closeWaitsForTheTasksAndMayBeRepeated() {
        Future<String> delayed = executor.schedule(() -> "ran", 2, MILLISECONDS);
        executor.close();
        assertEquals("ran", delayed.resultNow());
        executor.close();
        assertTrue(executor.isTerminated());
    }

    @Test
    void anInterruptedCloseStopsTheTasksAndKeepsTheInterrupt() throws Exception {
        Future<?> running = occupy();
        executor.execute(() -> note("ran"));
        Thread.currentThread().interrupt();
        executor.close();
        assertTrue(Thread.interrupted() && executor.isTerminated());
        assertInstanceOf(InterruptedException.class, running.exceptionNow());
        assertTrace();
    }

    @Test
    void aTaskThatRacesWithShutdownNowIsRefusedOrRunOrHandedBack() throws Exception {
        var ran = new AtomicInteger();
        var producer = inBackground(() -> {
            int accepted = 0;
            try {
                for (; accepted < 100_000; accepted++) {
                    executor.execute(ran::incrementAndGet);
                }
            } catch (RejectedExecutionException refusal) {
                assertTrue(executor.isShutdown());
            }
            return accepted;
        });
        awaitTrue(() -> ran.get() > 1000);
        int handedBack = executor.shutdownNow().size();
        int accepted = producer.get();
        assertTrue(executor.awaitTermination(30, SECONDS));
        int dropped = accepted - handedBack - ran.get();
        // The JDK's may cancel the task that is being submitted, and those that its threads have just taken.
        assertTrue(dropped >= 0 && dropped <= (isJdk() ? 1 + threads : 0), dropped + " dropped");
    }
}
