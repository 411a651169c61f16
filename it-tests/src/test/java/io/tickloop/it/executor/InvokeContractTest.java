package io.tickloop.it.executor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the Javadoc of {@code invokeAll} and {@code invokeAny} says. */
@SuppressWarnings("FutureReturnValueIgnored")
class InvokeContractTest extends OnEveryExecutor {
    @Test
    void invokeAllWaitsForAllAndCancelsTheRestOnTimeOut() throws Exception {
        List<Future<String>> futures = executor.invokeAll(List.of(() -> "a", failing()));
        assertEquals("a", futures.get(0).resultNow());
        assertSame(boom, futures.get(1).exceptionNow());
        occupy();
        assertTrue(executor.invokeAll(List.of(() -> "late"), 1, MILLISECONDS)
                .getFirst()
                .isCancelled());
    }

    @Test
    void invokeAnyGivesTheFirstSuccess() throws Exception {
        assertEquals("b", executor.invokeAny(List.of(failing(), () -> "b")));
        assertSame(
                boom,
                assertThrows(ExecutionException.class, () -> executor.invokeAny(List.of(failing())))
                        .getCause());
        occupy();
        assertThrows(TimeoutException.class, () -> executor.invokeAny(List.of(() -> "late"), 1, MILLISECONDS));
    }

    @Test
    void invokeAllStartsNothingOnceTheTimeIsUp() throws Exception {
        List<Callable<Boolean>> tasks = Stream.<Callable<Boolean>>generate(() -> () -> trace.add("ran"))
                .limit(2000)
                .toList();
        assertTrue(executor.invokeAll(tasks, 0, SECONDS).stream().allMatch(Future::isCancelled));
        drain();
        assertTrace();
    }

    @Test
    void anInterruptCancelsTheUnfinishedTasks() throws Exception {
        Semaphore release = jam();
        List<Callable<Boolean>> tasks = List.of(() -> trace.add("ran"));
        Thread.currentThread().interrupt();
        assertThrows(InterruptedException.class, () -> executor.invokeAll(tasks));
        Thread.currentThread().interrupt();
        assertThrows(InterruptedException.class, () -> executor.invokeAny(tasks));
        release.release();
        drain();
        assertTrace();
    }

    @Test
    void noTasksGiveNoFuturesAndNullsAreRefused() throws Exception {
        assertEquals(List.of(), executor.invokeAll(List.of()));
        List<Callable<String>> withNull = Arrays.asList(null, () -> "a");
        assertThrows(NullPointerException.class, () -> executor.invokeAll(null));
        assertThrows(NullPointerException.class, () -> executor.invokeAny(null));
        assertThrows(NullPointerException.class, () -> executor.invokeAll(withNull));
        assertThrows(NullPointerException.class, () -> executor.invokeAny(withNull));
        assertThrows(NullPointerException.class, () -> executor.invokeAll(List.of(failing()), 1, null));
    }
}
