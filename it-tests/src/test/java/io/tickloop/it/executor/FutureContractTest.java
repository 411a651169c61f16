package io.tickloop.it.executor;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** What the Javadoc of {@link Future} says. */
@SuppressWarnings("FutureReturnValueIgnored")
class FutureContractTest extends OnEveryExecutor {
    @Test
    void futuresCarryResultsAndFailures() throws Exception {
        assertEquals("a", executor.submit(() -> "a").get());
        assertEquals("b", executor.submit(() -> {}, "b").get());
        assertNull(executor.schedule(() -> {}, -1, DAYS).get());
        assertSame(
                boom,
                assertThrows(ExecutionException.class, executor.submit(failing())::get)
                        .getCause());
        assertThrows(TimeoutException.class, () -> executor.schedule(() -> {}, 1, HOURS)
                .get(1, MILLISECONDS));
    }

    @Test
    void aCancelledTaskIsReleasedAndHoldsNothingUp() throws Exception {
        var future = new WeakReference<>(executor.schedule(() -> {}, 1, HOURS));
        assertTrue(future.get().cancel(false));
        awaitTrue(() -> {
            System.gc();
            return future.refersTo(null);
        });
        executor.close();
        assertTrue(executor.isTerminated());
    }

    @Test
    void cancellingWithAnInterruptHitsOnlyThatTask() throws Exception {
        var entered = new CountDownLatch(1);
        Future<?> future = executor.submit(() -> {
            entered.countDown();
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
        });
        Future<Boolean> next = executor.submit(() -> Thread.currentThread().isInterrupted());
        entered.await();
        assertTrue(future.cancel(true));
        assertFalse(future.cancel(true));
        assertThrows(CancellationException.class, future::get);
        assertFalse(next.get());
    }

    @Test
    void aFutureThatIsNotDoneHasNoOutcome() throws Exception {
        for (Future<?> future : List.of(occupy(), executor.submit(() -> {}))) {
            assertFalse(future.isDone() || future.isCancelled());
            assertEquals(Future.State.RUNNING, future.state());
            assertThrows(IllegalStateException.class, future::resultNow);
            assertThrows(IllegalStateException.class, future::exceptionNow);
            assertThrows(TimeoutException.class, () -> future.get(Long.MIN_VALUE, DAYS));
        }
    }

    @Test
    void aFutureThatIsDoneKeepsItsOutcome() throws Exception {
        Future<String> success = executor.submit(() -> "a");
        Future<String> failure = executor.submit(failing());
        drain();
        assertFalse(success.cancel(true) || failure.cancel(true) || success.isCancelled() || failure.isCancelled());
        assertTrue(success.isDone() && failure.isDone());
        assertEquals(Future.State.SUCCESS, success.state());
        assertEquals(Future.State.FAILED, failure.state());
        assertEquals("a", success.resultNow());
        assertEquals("a", success.get(0, SECONDS));
        assertSame(boom, failure.exceptionNow());
        assertThrows(IllegalStateException.class, success::exceptionNow);
        assertThrows(IllegalStateException.class, failure::resultNow);
        assertThrows(NullPointerException.class, () -> success.get(1, null));
    }

    @Test
    void aTaskThatIsCancelledBeforeItStartsNeverRuns() throws Exception {
        Semaphore release = jam();
        Future<?> future = executor.submit(() -> note("ran"));
        var waiter = inBackground(() -> assertThrows(CancellationException.class, future::get));
        assertTrue(future.cancel(false) && future.isCancelled() && future.isDone());
        waiter.get();
        assertEquals(Future.State.CANCELLED, future.state());
        assertThrows(IllegalStateException.class, future::resultNow);
        assertThrows(IllegalStateException.class, future::exceptionNow);
        release.release();
        drain();
        assertTrace();
    }

    @Test
    void cancellingWithoutAnInterruptLetsTheRunFinish() throws Exception {
        var entered = new CountDownLatch(1);
        var release = new CountDownLatch(1);
        Future<?> future = executor.submit(() -> {
            entered.countDown();
            release.await();
            return trace.add("finished");
        });
        entered.await();
        assertTrue(future.cancel(false) && future.isDone());
        release.countDown();
        drain();
        assertTrace("finished");
        assertThrows(CancellationException.class, future::get);
    }

    @Test
    void anInterruptEndsTheWaitAndNotTheTask() {
        Future<?> future = executor.schedule(() -> {}, 1, HOURS);
        Thread.currentThread().interrupt();
        assertThrows(InterruptedException.class, future::get);
        Thread.currentThread().interrupt();
        assertThrows(InterruptedException.class, () -> future.get(1, HOURS));
        assertFalse(Thread.interrupted() || future.isDone());
    }
}
