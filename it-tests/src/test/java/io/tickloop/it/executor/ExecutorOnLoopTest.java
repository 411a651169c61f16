package io.tickloop.it.executor;

import static io.tickloop.it.support.Refusals.assertRefused;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.RunResult;
import io.tickloop.it.support.OnEveryBackend;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** What is particular to an executor that lives on a base. */
@SuppressWarnings("FutureReturnValueIgnored")
class ExecutorOnLoopTest extends OnEveryBackend {
    private EventBase base;
    private ScheduledExecutorService view;

    @BeforeEach
    void openBase() {
        base = open(virtualTime());
        view = base.asScheduledExecutor();
    }

    @Test
    void aFixedRateCatchesUpAndAFixedDelayDoesNot() {
        Runnable slowFirst = () -> {
            note("run");
            clock.advance(ms(trace.size() == 1 ? 25 : 0));
        };
        Future<?> rate = view.scheduleAtFixedRate(slowFirst, 10, 10, MILLISECONDS);
        base.schedule(ms(45), () -> rate.cancel(false));
        base.run();
        assertTrace("10 run", "35 run", "35 run", "40 run");
        trace.clear();
        Future<?> delay = view.scheduleWithFixedDelay(slowFirst, 5, 10, MILLISECONDS);
        base.schedule(ms(55), () -> delay.cancel(false));
        base.run();
        assertTrace("50 run", "85 run", "95 run");
    }

    @Test
    void aViewsShutdownEndsOnlyItsOwnTasks() {
        view.schedule(() -> note("own"), 1, MILLISECONDS);
        base.asScheduledExecutor().schedule(() -> note("other view"), 2, MILLISECONDS);
        base.schedule(ms(3), () -> note("timer"));
        assertEquals(1, view.shutdownNow().size());
        assertTrue(view.isTerminated());
        base.run();
        assertTrace("2 other view", "3 timer");
    }

    @Test
    void noFutureIsLeftHangingWhenTheBaseCloses() throws Exception {
        Future<String> accepted = view.submit(() -> "ran");
        Future<?> delayed = view.schedule(() -> {}, 1, HOURS);
        Future<?> periodic = base.asScheduledExecutor().scheduleAtFixedRate(() -> {}, 1, 1, HOURS);
        System.gc();
        base.close();
        assertEquals("ran", accepted.get());
        assertTrue(delayed.isCancelled() && periodic.isCancelled() && view.isTerminated());
        assertThrows(RejectedExecutionException.class, () -> view.schedule(() -> {}, 1, HOURS));
    }

    @Test
    void aFutureThatRacesWithTheCloseIsDoneOrRefused() throws Exception {
        for (int round = 0; round < 50; round++) {
            EventBase racing = realTime().build().start();
            ScheduledExecutorService executor = racing.asScheduledExecutor();
            var begun = new CountDownLatch(1);
            var producer = inBackground(() -> {
                List<Future<?>> futures = new ArrayList<>();
                try {
                    while (futures.size() < 20_000) {
                        futures.add(executor.schedule(() -> {}, futures.size() % 2, HOURS));
                        begun.countDown();
                    }
                } catch (RejectedExecutionException refusal) {
                    assertTrue(racing.isClosed());
                }
                return futures;
            });
            begun.await();
            racing.close();
            assertTrue(producer.get().stream().allMatch(Future::isDone));
            assertTrue(executor.isTerminated());
        }
    }

    @Test
    void waitingOnTheLoopsOwnThreadFailsAtOnce() throws Exception {
        Future<String> done = view.submit(() -> "done");
        Future<String> checks = view.submit(() -> {
            Future<?> later = view.submit(() -> {});
            for (Executable wait : List.<Executable>of(
                    later::get,
                    () -> later.get(1, HOURS),
                    () -> view.invokeAll(List.of(() -> 1)),
                    () -> view.invokeAny(List.of(() -> 1)),
                    () -> view.awaitTermination(1, HOURS),
                    view::close)) {
                assertRefused(IllegalStateException.class, wait, "loop's own thread");
            }
            return done.get();
        });
        base.run();
        assertEquals("done", checks.get());
    }

    @Test
    void anInterruptForATaskDoesNotEndTheRun() {
        Future<?>[] self = new Future<?>[1];
        self[0] = view.submit(() -> self[0].cancel(true) && new CountDownLatch(1).await(1, HOURS));
        base.schedule(ms(1), () -> note("later"));
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertTrace("1 later");
    }

    @Test
    void anyOtherInterruptEndsTheRunEvenIfACallableThrowsIt() {
        Future<?> interrupted = view.submit(() -> {
            Thread.currentThread().interrupt();
            return new CountDownLatch(1).await(1, HOURS);
        });
        base.schedule(ms(1), () -> note("later"));
        assertEquals(RunResult.INTERRUPTED, base.run());
        assertTrue(Thread.interrupted() && interrupted.exceptionNow() instanceof InterruptedException);
    }

    @Test
    void whatExecuteThrowsGoesToTheErrorHandler() {
        var boom = new IllegalStateException("boom");
        view.execute(() -> {
            throw boom;
        });
        base.run();
        assertEquals(List.of(boom), takeErrors());
    }

    @Test
    void anInterruptThatATaskLeavesBehindDoesNotEndAnOwningExecutor() throws Exception {
        try (ScheduledExecutorService owning = realTime().buildScheduledExecutor()) {
            owning.execute(() -> Thread.currentThread().interrupt());
            assertFalse(owning.schedule(Thread::interrupted, 5, MILLISECONDS).get());
            assertFalse(owning.isShutdown());
        }
    }

    @Test
    void theBaseOfAnExecutorCanBeReached() throws Exception {
        assertSame(base, EventBase.of(view));
        try (ScheduledExecutorService owning = realTime().buildScheduledExecutor();
                var other = new ScheduledThreadPoolExecutor(1)) {
            assertTrue(owning.submit(EventBase.of(owning)::isLoopThread).get());
            assertRefused(IllegalArgumentException.class, () -> EventBase.of(other), "has no base");
        }
    }

    @Test
    void aWaitingTaskGoesBeforeADelayedOneThatCameDueEarlier() {
        view.schedule(() -> note("delayed"), 1, MILLISECONDS);
        clock.advance(ms(2));
        view.execute(() -> note("task"));
        base.run();
        assertTrace("2 task", "2 delayed");
    }

    @Test
    void aTaskThatTheLimitRefusesHoldsNothingUp() throws Exception {
        EventBase limited = open(realTime().submissionLimit(10)).start();
        ScheduledExecutorService executor = limited.asScheduledExecutor();
        CountDownLatch release = block(limited);
        assertThrows(RejectedExecutionException.class, () -> {
            for (int i = 0; i < 100; i++) {
                executor.execute(() -> {});
            }
        });
        release.countDown();
        executor.close();
        assertTrue(executor.isTerminated());
    }

    @Test
    void anOwningExecutorEndsItsThread() throws Exception {
        ScheduledExecutorService owning = realTime().name("owned").buildScheduledExecutor();
        Thread thread = owning.submit(Thread::currentThread).get();
        assertEquals("owned", thread.getName());
        owning.close();
        thread.join();
        assertTrue(owning.isTerminated());
    }
}
