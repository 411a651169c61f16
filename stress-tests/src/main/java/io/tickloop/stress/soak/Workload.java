package io.tickloop.stress.soak;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.IoEvent;
import io.tickloop.Statistics;
import io.tickloop.stress.soak.Audit.PlannedFailure;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One started base with its servers, executor and producers. It runs in rounds, and comes to rest after each. */
final class Workload {
    static final int PRIORITIES = 4;

    private static final int PLATFORM_THREADS = 8;
    private static final int VIRTUAL_THREADS = 1_000;

    // The few platform threads have more timers each, so that both kinds of thread get a fair share of the calls.
    // One burst of every thread is some 73,000 calls. That has to stay below the default submission limit, which is
    // 524,288 for the soak's heap: a refusal fails the soak.
    private static final int TIMERS_PER_PLATFORM_THREAD = 512;
    private static final int TIMERS_PER_VIRTUAL_THREAD = 8;
    private static final int SHARED_TIMERS = 16;

    final Audit audit = new Audit();

    private final EventBase base;
    private final ScheduledExecutorService executor;
    private final EchoServer server;
    private final StreamServer streams;
    private final List<SharedTimer> shared;
    private final List<Producer> producers = new ArrayList<>();

    Workload(EventBase.Builder builder) throws IOException {
        base = builder.priorities(PRIORITIES).errorHandler(this::handle).build();
        executor = base.asScheduledExecutor();
        server = new EchoServer(base, audit);
        streams = new StreamServer(base, audit);
        shared = IntStream.range(0, SHARED_TIMERS)
                .mapToObj(index -> new SharedTimer(base, audit, index % PRIORITIES))
                .toList();
        for (int index = 0; index < PLATFORM_THREADS + VIRTUAL_THREADS; index++) {
            int timers = index < PLATFORM_THREADS ? TIMERS_PER_PLATFORM_THREAD : TIMERS_PER_VIRTUAL_THREAD;
            var other = new OtherWork(base, executor, audit, index % PRIORITIES);
            producers.add(new Producer(base, audit, timers, shared, other, server.address(), streams));
        }
        base.start();
    }

    private void handle(@Nullable Event event, Throwable error) throws IOException {
        if (!(error instanceof PlannedFailure)) {
            audit.fail(error);
            return;
        }
        audit.reported.increment();
        if (event instanceof IoEvent connection) {
            server.hangUp(connection);
        }
    }

    /** Makes that many calls, waits until all their effects are over, and throws if the audit has found anything. */
    void runRound(long calls) throws InterruptedException, ExecutionException, TimeoutException {
        for (Thread thread : startProducers(new AtomicLong(calls))) {
            while (!thread.join(Duration.ofSeconds(1))) {
                audit.throwAnyFailure();
            }
        }
        audit.throwAnyFailure();
        shared.forEach(SharedTimer::settle);
        server.settle();
        checkAtRest(statisticsOnceTakenIn());
        audit.throwAnyFailure();
        audit.checkBalance();
    }

    private List<Thread> startProducers(AtomicLong budget) {
        List<Thread> threads = new ArrayList<>();
        var go = new CountDownLatch(1);
        for (int index = 0; index < producers.size(); index++) {
            Producer producer = producers.get(index);
            Thread.Builder kind = index < PLATFORM_THREADS ? Thread.ofPlatform() : Thread.ofVirtual();
            threads.add(kind.uncaughtExceptionHandler((thread, error) -> audit.fail(error))
                    .start(() -> producer.work(go, budget)));
        }
        go.countDown();
        return threads;
    }

    /** Nobody waits for a cancel, and a turn takes in only so many of them. */
    private Statistics statisticsOnceTakenIn() throws InterruptedException, ExecutionException, TimeoutException {
        Statistics statistics = statisticsAfterATurn();
        for (long before = Long.MAX_VALUE; statistics.backlog() > 0 && statistics.backlog() < before; ) {
            before = statistics.backlog();
            statistics = statisticsAfterATurn();
        }
        return statistics;
    }

    /** The task follows all earlier tasks, and its timer a whole turn, which releases closed descriptors. */
    private Statistics statisticsAfterATurn() throws InterruptedException, ExecutionException, TimeoutException {
        var statistics = new CompletableFuture<Statistics>();
        base.execute(() -> base.schedule(Duration.ZERO, () -> statistics.complete(base.statistics())));
        return statistics.get(Audit.PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
    }

    private static void checkAtRest(Statistics statistics) {
        if (statistics.pendingTimers() != 0 || statistics.pendingIo() != 2 || statistics.backlog() != 0) {
            throw new AssertionError("Only the two listeners should be left, but the base has " + statistics);
        }
    }

    /** Closes a workload that has passed. One that has failed is left open, since its loop may be stuck. */
    void finish() throws IOException, InterruptedException {
        streams.finish();
        executor.shutdown();
        if (!executor.awaitTermination(Audit.PATIENCE.toNanos(), TimeUnit.NANOSECONDS)) {
            throw new AssertionError("The executor does not terminate, although all its tasks have ended");
        }
        base.close();
        server.close();
        audit.throwAnyFailure();
        audit.checkBalance();
    }
}
