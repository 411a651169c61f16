package io.tickloop.stress.soak;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The totals of one base, and its first failure. It is thread-safe. */
final class Audit {
    /** What has not happened after this long counts as lost. It is far beyond any delay of a busy machine. */
    static final Duration PATIENCE = Duration.ofSeconds(60);

    final LongAdder platformCalls = new LongAdder();
    final LongAdder virtualCalls = new LongAdder();
    final LongAdder adds = new LongAdder();
    final LongAdder ran = new LongAdder();
    final LongAdder cancelled = new LongAdder();
    final LongAdder replaced = new LongAdder();
    final LongAdder activations = new LongAdder();
    final LongAdder tasks = new LongAdder();
    final LongAdder jobs = new LongAdder();
    final LongAdder visits = new LongAdder();
    final LongAdder connections = new LongAdder();
    final LongAdder streams = new LongAdder();
    final LongAdder streamedBytes = new LongAdder();
    final LongAdder thrown = new LongAdder();
    final LongAdder reported = new LongAdder();

    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    /** What a callback throws on purpose. */
    static final class PlannedFailure extends Exception {
        private static final long serialVersionUID = 1;

        private PlannedFailure() {
            super("planned", null, false, false);
        }
    }

    /** Counts an exception that the error handler must then be told of. */
    PlannedFailure plannedFailure() {
        thrown.increment();
        return new PlannedFailure();
    }

    void fail(Throwable cause) {
        failure.compareAndSet(null, cause);
    }

    boolean hasFailed() {
        return failure.get() != null;
    }

    void throwAnyFailure() {
        Throwable cause = failure.get();
        if (cause != null) {
            throw new AssertionError(cause.getMessage(), cause);
        }
    }

    /** Checks the totals, while nothing is pending or running. */
    void checkBalance() {
        if (adds.sum() != ran.sum() + cancelled.sum() + replaced.sum() || thrown.sum() != reported.sum()) {
            throw new AssertionError("The totals do not add up: " + this + ", " + reported.sum() + " reported");
        }
    }

    /** Parks until the condition holds. Whoever makes it true has to unpark this thread. */
    static void await(BooleanSupplier condition, String problem) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                throw new AssertionError(problem + " after " + PATIENCE.toSeconds() + " s");
            }
            LockSupport.parkNanos(left);
        }
    }

    /** Waits in the future's own way, and throws unless it has a result. */
    static void awaitDone(Future<?> future, String problem) throws InterruptedException {
        try {
            future.get(PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw new AssertionError(problem, e);
        }
    }

    @Override
    public String toString() {
        return "%,d calls from platform and %,d from virtual threads; "
                        .formatted(platformCalls.sum(), virtualCalls.sum())
                + "%,d adds: %,d ran, %,d cancelled, %,d replaced; "
                        .formatted(adds.sum(), ran.sum(), cancelled.sum(), replaced.sum())
                + "%,d activations, %,d tasks, %,d scheduled on the executor, %,d shutdowns and dumps; "
                        .formatted(activations.sum(), tasks.sum(), jobs.sum(), visits.sum())
                + "%,d plain connections, and %,d of event-net with %,d bytes; %,d exceptions"
                        .formatted(connections.sum(), streams.sum(), streamedBytes.sum(), thrown.sum());
    }
}
