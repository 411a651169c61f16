package io.tickloop.it.recipes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

class TimerRecipesTest extends RecipeTest {
    private static final String DEADLINE = "A deadline for a request";
    private static final String RETRY = "Retry with backoff";
    private static final String CACHE = "A cache whose entries expire";
    private static final String EXECUTOR = "From `ScheduledThreadPoolExecutor`";

    private final List<Long> attempts = new ArrayList<>();

    private Map<?, ?> runStatements(EventBase base) throws Exception {
        return sample.run(base, line -> note(line.toString()));
    }

    @Recipe(DEADLINE)
    void aRequestWithNoReplyFailsAfterTwoSeconds() throws Exception {
        EventBase base = open(virtualTime());
        var reply = (Future<?>) runStatements(base).get("reply");
        base.run();
        assertInstanceOf(TimeoutException.class, reply.exceptionNow());
        assertTrace("2000 " + reply.exceptionNow());
    }

    @Recipe(DEADLINE)
    void aReplyInTimeCancelsTheTimer() throws Exception {
        EventBase base = open(virtualTime());
        @SuppressWarnings("unchecked")
        var reply = (CompletableFuture<String>) runStatements(base).get("reply");
        base.schedule(seconds(1), () -> reply.complete("hello"));
        base.run();
        assertTrace("1000 hello");
        assertEquals(seconds(1), clock.elapsed());
    }

    private Future<?> retry(int tries, int failures) throws Exception {
        EventBase base = open(virtualTime());
        Supplier<CompletableFuture<String>> call = () -> {
            attempts.add(clock.elapsed().toMillis());
            return attempts.size() > failures
                    ? CompletableFuture.completedFuture("done")
                    : CompletableFuture.failedFuture(new IOException("attempt " + attempts.size()));
        };
        var result = (Future<?>) sample.call(null, "upTo", tries, 100L, base, call);
        base.run();
        return result;
    }

    @Recipe(RETRY)
    void retriesEndWithTheFirstSuccess() throws Exception {
        assertEquals("done", retry(5, 2).resultNow());
        assertEquals(3, attempts.size());
    }

    @Recipe(RETRY)
    void pausesGrowUpToTenSecondsAndTheLastFailureIsTheResult() throws Exception {
        assertEquals("attempt 50", retry(50, 50).exceptionNow().getMessage());
        long longest = 100;
        for (int i = 1; i < attempts.size(); i++, longest = Math.min(2 * longest, 10_000)) {
            assertTrue(attempts.get(i) - attempts.get(i - 1) <= longest, attempts::toString);
        }
        assertTrue(attempts.getLast() > 49 * 1000, attempts::toString);
    }

    @Recipe("Debounce")
    void eachSeriesOfChangesIsSavedOnce() throws Exception {
        EventBase base = open(virtualTime());
        var onChange = (Runnable) runStatements(base).get("onChange");
        for (long at : new long[] {0, 400, 800, 5000}) {
            base.schedule(ms(at), onChange);
        }
        base.run();
        assertTrace("1300 saving", "5500 saving");
    }

    @Recipe(CACHE)
    void anEntryLastsAsLongAsItsLatestPutSays() throws Exception {
        EventBase base = open(virtualTime());
        Object cache = sample.create(base, 10);
        sample.call(cache, "put", "key", "old", seconds(1));
        sample.call(cache, "put", "key", "new", seconds(3));
        runFor(base, ms(1));
        assertEquals(1, base.statistics().pendingTimers());
        runFor(base, ms(2998));
        assertEquals("new", sample.call(cache, "get", "key"));
        base.run();
        assertEquals(seconds(3), clock.elapsed());
        assertNull(sample.call(cache, "get", "key"));
    }

    @Recipe(CACHE)
    void aFullCacheTakesNoNewKeyUntilOneHasExpired() throws Exception {
        EventBase base = open(virtualTime());
        Object cache = sample.create(base, 1);
        sample.call(cache, "put", "first", 1, seconds(1));
        sample.call(cache, "put", "second", 2, seconds(1));
        sample.call(cache, "put", "first", 3, seconds(1));
        assertNull(sample.call(cache, "get", "second"));
        assertEquals(3, sample.call(cache, "get", "first"));
        base.run();
        sample.call(cache, "put", "second", 4, seconds(1));
        assertEquals(4, sample.call(cache, "get", "second"));
    }

    @Recipe("A daily job")
    void theJobRunsOnThePoolEachDayWhenSummerTimeStarts() throws Exception {
        // In Berlin, the next night has no 02:30.
        clock.setWallTime(Instant.parse("2030-03-30T01:29:00Z"));
        EventBase base = open(virtualTime());
        var pool = (ExecutorService) sample.run(base, line -> trace.add(base.isLoopThread() + " " + line))
                .get("pool");
        runFor(base, Duration.ofDays(1).plusHours(1));
        base.close();
        assertTrue(pool.awaitTermination(30, TimeUnit.SECONDS));
        assertTrace("false backing up", "false backing up");
    }

    @Recipe(EXECUTOR)
    void theExecutorRunsTasksOnALoopThatEndsWithIt() throws Exception {
        var executor =
                (ScheduledExecutorService) runStatements(open(virtualTime())).get("executor");
        EventBase own = closeLater(EventBase.of(executor));
        assertTrue(
                executor.schedule(own::isLoopThread, 1, TimeUnit.MILLISECONDS).get());
        executor.shutdown();
        awaitTrue(own::isClosed);
    }

    @Recipe(value = EXECUTOR, sample = 2)
    void aTaskThatBlocksHoldsUpNoOtherAndTheWorkersEndWithTheExecutor() throws Exception {
        Map<?, ?> variables = runStatements(open(virtualTime()));
        var executor = (ScheduledExecutorService) variables.get("executor");
        closeLater(executor::shutdownNow);
        var release = new CountDownLatch(1);
        Future<Boolean> blocked =
                executor.schedule(() -> release.await(30, TimeUnit.SECONDS), 1, TimeUnit.MILLISECONDS);
        Future<?> releasing = executor.schedule(release::countDown, 2, TimeUnit.MILLISECONDS);
        assertTrue(blocked.get());
        assertNull(releasing.get());

        var workers = (ExecutorService) variables.get("workers");
        assertFalse(workers.isShutdown());
        executor.shutdown();
        assertTrue(workers.awaitTermination(30, TimeUnit.SECONDS));
    }
}
