package io.tickloop.core;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.EventBase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;

/** What the tests of the engine's insides share: a base that is closed afterwards, and ways to use other threads. */
abstract class EngineTest {
    final List<String> trace = Collections.synchronizedList(new ArrayList<>());

    private final List<Throwable> errors = Collections.synchronizedList(new ArrayList<>());
    private final List<EventBase> bases = new ArrayList<>();

    /** Completed at the end of a test, so that whatever it has held up lets the base close. */
    final CompletableFuture<Void> goOn = new CompletableFuture<>();

    @AfterEach
    final void closeAndCheckErrors() {
        goOn.complete(null);
        bases.forEach(EventBase::close);
        assertEquals(List.of(), errors);
    }

    final LoopBase open(EventBase.Builder builder) {
        bases.add(builder.errorHandler((event, error) -> errors.add(error)).build());
        return (LoopBase) bases.get(bases.size() - 1);
    }

    /** Holds a running loop in a callback until {@link #goOn}. */
    final void block(EventBase base) {
        var entered = new CompletableFuture<Void>();
        base.execute(() -> {
            entered.complete(null);
            goOn.join();
        });
        entered.join();
    }

    static Thread inBackground(Runnable work) {
        var thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static <T> FutureTask<T> callInBackground(Callable<T> work) {
        var task = new FutureTask<>(work);
        inBackground(task);
        return task;
    }

    /** Waits for what no latch can announce. The test's time-out bounds it. */
    static void awaitTrue(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            LockSupport.parkNanos(10_000);
        }
    }
}
