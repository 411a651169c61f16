package io.tickloop.netty;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.netty.util.HashedWheelTimer;
import io.netty.util.Timeout;
import io.netty.util.Timer;
import io.netty.util.TimerTask;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code HashedWheelTimer} and {@link TickloopTimer} have in common. */
abstract class TimerContract {
    static final TimerTask NOTHING = timeout -> {};
    static final boolean NETTY_TELLS_OF_CANCELS = TimerTask.class.getMethods().length > 1;

    private Timer timer;

    abstract Timer newTimer();

    abstract Timer newTimer(long maxPendingTimeouts, Executor taskExecutor);

    private long pending() {
        return timer instanceof HashedWheelTimer wheel
                ? wheel.pendingTimeouts()
                : ((TickloopTimer) timer).pendingTimeouts();
    }

    private void reopen(long maxPendingTimeouts, Executor taskExecutor) {
        timer.stop();
        timer = newTimer(maxPendingTimeouts, taskExecutor);
    }

    @BeforeEach
    void open() {
        timer = newTimer();
    }

    @AfterEach
    void stop() {
        timer.stop();
    }

    /** Returns the timer's thread, once that has run a task. */
    static Thread awaitTask(Timer timer, long delayMillis) throws Exception {
        var thread = new CompletableFuture<Thread>();
        timer.newTimeout(timeout -> thread.complete(Thread.currentThread()), delayMillis, MILLISECONDS);
        return thread.get();
    }

    /** Runs work on a new thread, and returns once that waits or has ended. */
    static void startUntilItWaits(Runnable work) {
        var thread = new Thread(work);
        thread.start();
        while (Set.of(Thread.State.RUNNABLE, Thread.State.BLOCKED).contains(thread.getState())) {
            Thread.onSpinWait();
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1000})
    void itCountsWhatHasNeitherExpiredNorBeenCancelled(long limit) throws Exception {
        reopen(limit, Runnable::run);
        List<Timeout> far = Stream.generate(() -> timer.newTimeout(NOTHING, 1, DAYS))
                .limit(200)
                .toList();
        assertEquals(200, pending());
        awaitTask(timer, 1);
        far.subList(0, 150).forEach(Timeout::cancel);
        awaitTask(timer, 1); // HashedWheelTimer counts a cancel only at its next tick.
        var seen = new CompletableFuture<Long>();
        timer.newTimeout(own -> seen.complete(pending()), 2, MILLISECONDS);
        assertEquals(50, seen.get());
    }

    @Test
    void theLimitRefusesUntilATimeoutHasEnded() throws Exception {
        reopen(2, Runnable::run);
        timer.newTimeout(NOTHING, 1, DAYS);
        awaitTask(timer, 1);
        timer.newTimeout(NOTHING, 1, DAYS);
        assertThrows(RejectedExecutionException.class, () -> timer.newTimeout(NOTHING, 1, DAYS));
        assertEquals(2, pending());
    }

    @Test
    void tasksRunOnTheExecutor() throws Exception {
        reopen(0, task -> new Thread(task, "worker").start());
        assertEquals("worker", awaitTask(timer, 1).getName());
    }

    @Test
    void aTaskFindsItsTimeoutExpired() throws Exception {
        var seen = new CompletableFuture<List<Object>>();
        TimerTask task = own -> seen.complete(List.of(own, own.isExpired(), own.isCancelled(), own.cancel()));
        Timeout timeout = timer.newTimeout(task, 1, MILLISECONDS);

        assertEquals(List.of(timeout, true, false, false), seen.get());
        assertSame(timer, timeout.timer());
        assertSame(task, timeout.task());
        assertEquals(Set.of(), timer.stop());
        assertTrue(timeout.isExpired());
    }

    @Test
    void aTaskIsNeverEarly() throws Exception {
        long start = System.nanoTime();
        awaitTask(timer, 20);
        assertTrue(System.nanoTime() - start >= MILLISECONDS.toNanos(20));
    }

    @Test
    void aNegativeDelayIsDueAndTheLongestNeverIs() throws Exception {
        Timeout never = timer.newTimeout(NOTHING, Long.MAX_VALUE, DAYS);
        awaitTask(timer, -5);
        assertEquals(Set.of(never), timer.stop());
    }

    @Test
    void aCancelledTaskDoesNotRun() throws Exception {
        var ran = new AtomicBoolean();
        var seen = new CompletableFuture<List<Boolean>>();
        timer.newTimeout(
                first -> {
                    Timeout second = timer.newTimeout(own -> ran.set(true), 0, MILLISECONDS);
                    seen.complete(List.of(second.cancel(), second.cancel(), second.isCancelled(), second.isExpired()));
                },
                0,
                MILLISECONDS);

        assertEquals(List.of(true, false, true, false), seen.get());
        awaitTask(timer, 5);
        assertFalse(ran.get());
    }

    @Test
    void aCancelIsToldOnceOnTheTimersThreadIfNettyHasTheMethod() throws Exception {
        List<Object> told = new CopyOnWriteArrayList<>();
        var task = new TimerTask() {
            @Override
            public void run(Timeout timeout) {}

            @Override
            public void cancelled(Timeout timeout) {
                told.addAll(List.of(timeout, Thread.currentThread()));
            }
        };
        Timeout cancelled = timer.newTimeout(task, 1, DAYS);
        Timeout leftToStop = timer.newTimeout(task, 1, DAYS);
        cancelled.cancel();
        cancelled.cancel();
        Thread thread = awaitTask(timer, 5);

        assertEquals(Set.of(leftToStop), timer.stop());
        assertEquals(NETTY_TELLS_OF_CANCELS ? List.of(cancelled, thread) : List.of(), told);
    }

    @Test
    void theTimerGoesOnAfterATaskThrows() throws Exception {
        Timeout failed = timer.newTimeout(
                own -> {
                    throw new Exception("expected by the test");
                },
                0,
                MILLISECONDS);
        awaitTask(timer, 5);
        assertTrue(failed.isExpired());
    }

    @Test
    void stopCancelsAndReturnsWhatIsPendingOnce() {
        List<Timeout> pending = new ArrayList<>();
        for (int i = 0; i < 500; i++) {
            pending.add(timer.newTimeout(NOTHING, 1, DAYS));
            timer.newTimeout(NOTHING, 1, DAYS).cancel();
        }

        assertEquals(Set.copyOf(pending), timer.stop());
        assertTrue(pending.stream().allMatch(one -> one.isCancelled() && !one.isExpired() && !one.cancel()));
        assertEquals(Set.of(), timer.stop());
        assertThrows(IllegalStateException.class, () -> timer.newTimeout(NOTHING, 1, DAYS));
    }

    @Test
    void stopWaitsForARunningTaskAndKeepsAnInterrupt() throws Exception {
        var begun = new Semaphore(0);
        var mayEnd = new Semaphore(0);
        var ended = new AtomicBoolean();
        timer.newTimeout(
                own -> {
                    begun.release();
                    mayEnd.acquireUninterruptibly();
                    ended.set(true);
                },
                0,
                MILLISECONDS);
        begun.acquire();
        var stop = new FutureTask<List<Object>>(() -> {
            Thread.currentThread().interrupt();
            return List.of(timer.stop(), ended.get(), Thread.interrupted());
        });
        startUntilItWaits(stop);
        mayEnd.release();

        assertEquals(List.of(Set.of(), true, true), stop.get());
    }

    @Test
    void aTaskCannotStopItsTimer() throws Exception {
        var stop = new FutureTask<>(timer::stop);
        timer.newTimeout(own -> stop.run(), 0, MILLISECONDS);

        assertInstanceOf(
                IllegalStateException.class,
                assertThrows(ExecutionException.class, stop::get).getCause());
        awaitTask(timer, 0);
    }

    @Test
    void nullsAreRefused() {
        assertThrows(NullPointerException.class, () -> timer.newTimeout(null, 1, DAYS));
        assertThrows(NullPointerException.class, () -> timer.newTimeout(NOTHING, 1, null));
        assertEquals(Set.of(), timer.stop());
    }
}
