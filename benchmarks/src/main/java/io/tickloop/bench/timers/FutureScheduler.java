package io.tickloop.bench.timers;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.tickloop.EventBase;
import io.tickloop.bench.measure.Setup;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjLongConsumer;

/** Timers that are the deadlines of futures. Completing a future in time cancels its timer. */
public final class FutureScheduler extends Scheduler<CompletableFuture<Boolean>> {
    private final ObjLongConsumer<CompletableFuture<Boolean>> setDeadline;
    private final Runnable shutdown;

    private FutureScheduler(ObjLongConsumer<CompletableFuture<Boolean>> setDeadline, Runnable shutdown) {
        super(Order.NONE, Home.ANY_THREAD);
        this.setDeadline = setDeadline;
        this.shutdown = shutdown;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It is the same future.
    public static FutureScheduler tickloop(Setup setup) {
        EventBase base = setup.builder().build().start();
        return new FutureScheduler((future, delay) -> base.withTimeout(future, Duration.ofNanos(delay)), base::close);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    public static FutureScheduler orTimeout() {
        return new FutureScheduler((future, delay) -> future.orTimeout(delay, NANOSECONDS), () -> {});
    }

    /** Only a timer without a delay gets its task, so that the others carry nothing but their deadline. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    CompletableFuture<Boolean> trySchedule(Task task, long delay) {
        var future = new CompletableFuture<Boolean>();
        setDeadline.accept(future, delay);
        if (delay == 0) {
            future.exceptionally(timedOut -> task.call());
        }
        return future;
    }

    @Override
    boolean cancel(CompletableFuture<Boolean> timer) {
        return timer.complete(true);
    }

    @Override
    public void close() {
        shutdown.run();
    }
}
