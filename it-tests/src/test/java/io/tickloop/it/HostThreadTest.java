package io.tickloop.it;

import static io.tickloop.it.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.it.support.OnEveryBackend;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls on the thread of a host that is slow to begin, changes its thread, or is a base itself. */
class HostThreadTest extends OnEveryBackend {
    private static final Duration HOUR = Duration.ofHours(1);

    private final ThreadPoolExecutor host = new ThreadPoolExecutor(
            1,
            1,
            1,
            TimeUnit.MILLISECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().daemon().name("host").factory());

    HostThreadTest() {
        closeLater(host::shutdownNow);
    }

    private <T> T onHost(Callable<T> work) throws Exception {
        return host.submit(work).get();
    }

    /** Lets the host's thread end for lack of work, as Swing's does while there is no window. */
    private void retireThread(EventBase base) throws Exception {
        Thread thread = onLoop(base, Thread::currentThread);
        host.allowCoreThreadTimeOut(true);
        thread.join();
        host.allowCoreThreadTimeOut(false);
    }

    @Tag("long")
    @Test
    void aCloseOnTheHostsNewThreadDoesItsWorkThere() throws Exception {
        EventBase base = open(realTime()).startOn(host);
        base.onClose(() -> trace.add(Thread.currentThread().getName()));
        retireThread(base);

        onHost(() -> {
            base.close();
            return trace.add("closed");
        });

        assertTrace("host", "closed");
    }

    @Tag("long")
    @Test
    void aWaitThrowsOnTheHostsNewThreadAndWorksElsewhere() throws Exception {
        EventBase base = open(realTime()).startOn(host);
        CompletableFuture<Void> never = base.delay(HOUR);
        retireThread(base);
        onHost(() -> assertRefused(IllegalStateException.class, never::get, "own thread"));

        retireThread(base);
        var waiting = inBackground(never::get);
        awaitTrue(() -> waiting.isDone() || never.getNumberOfDependents() > 1);

        assertFalse(waiting.isDone());
    }

    @Tag("long")
    @Test
    void aSecondCloseDoesNotWaitForAHostThatHasYetToAcceptItsFirstTask() throws Exception {
        assertTrue(onHost(() -> {
            EventBase base = realTime().build().startOn(task -> CompletableFuture.runAsync(task, host)
                    .join());
            base.close();
            base.close();
            return base.isClosed();
        }));
    }

    @Test
    void aBaseThatHostsAnotherCanCloseItAsItClosesItself() throws Exception {
        EventBase outer = open(realTime().name("outer")).start();
        EventBase inner = open(realTime()).startOn(outer::executeUnlimited);
        inner.onClose(() -> trace.add(Thread.currentThread().getName()));
        onLoop(inner, () -> true);
        outer.onClose(() -> {
            inner.close();
            trace.add("closed");
        });

        outer.close();

        assertTrace("outer", "closed");
    }

    @Test
    void aWaitForALaterStageThrowsUnlessTheLoopHasDoneItsPart() throws Exception {
        EventBase base = open(realTime()).startOn(host);
        CompletableFuture<Void> over = base.delay(Duration.ZERO);
        over.get();
        CompletableFuture<Integer> later = base.delay(HOUR).thenApply(done -> 1).thenApply(one -> one + 1);

        onHost(() -> assertRefused(IllegalStateException.class, later::join, "own thread"));

        var elsewhere = new CompletableFuture<Integer>();
        CompletableFuture<Integer> composed = over.thenCompose(done -> elsewhere);
        var waiting = host.submit(composed::join);
        awaitTrue(() -> waiting.isDone() || composed.getNumberOfDependents() > 0);
        elsewhere.complete(3);
        assertEquals(3, waiting.get());
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct", "pool", "a thread for each task"})
    void aHostNeedNotHaveOneThread(String kind) throws Exception {
        Executor threads =
                switch (kind) {
                    case "direct" -> Runnable::run;
                    case "pool" -> closeLater(Executors.newFixedThreadPool(3));
                    default -> closeLater(Executors.newVirtualThreadPerTaskExecutor());
                };
        for (int round = 0; round < 50; round++) {
            EventBase base = open(realTime()).startOn(threads);
            for (int i = 0; i < 5; i++) {
                base.delay(Duration.ZERO).get();
            }
            CompletableFuture<Void> last = base.delay(Duration.ZERO);
            CompletableFuture<Void> followed = base.closeWhenIdle(HOUR).thenRun(base::close);
            if (round % 2 == 0) {
                CompletableFuture.runAsync(base::close, threads).get();
            }

            followed.get();
            assertTrue(last.isDone(), "round " + round);
        }
    }

    @Test
    void otherThreadsAreRefusedEvenBeforeTheHostsFirstTask() throws Exception {
        var release = new CountDownLatch(1);
        var busy = host.submit(() -> release.await(1, TimeUnit.HOURS));
        EventBase base = open(realTime().submissionLimit(1)).startOn(host);
        closeLater(release::countDown);

        base.execute(() -> {});
        assertRefused(RejectedExecutionException.class, () -> base.execute(() -> {}), "its limit");
        CompletableFuture<Boolean> closed = base.closeWhenIdle(HOUR);
        assertRefused(RejectedExecutionException.class, () -> base.schedule(HOUR, () -> {}), "closing");

        release.countDown();
        assertTrue(busy.get() && closed.get());
    }
}
