package io.tickloop.core;

import io.tickloop.RunResult;
import io.tickloop.core.support.Text;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a loop inside another one, the <em>host</em>. The base's own thread, the <em>waiter</em>, only waits until there
 * is work. Everything else of a turn is a task of the host. It is thread-safe.
 *
 * <p>The two hand the loop back and forth under this object's monitor, and each is the loop's thread while it has it.
 * Between them the turn is <em>offered</em>, and whoever takes it first has it: the host's task, a close on the host's
 * thread, which must not wait for that task, or the waiter, if the host has refused it.
 */
final class Host {
    /**
     * The host's thread is known only from its first task on, and only while it lives. Otherwise a caller who would
     * wait for the host gives its next task so long, and then assumes to be that thread.
     */
    static final long PATIENCE = TimeUnit.SECONDS.toNanos(2);

    /** An executor can drop a task that it has accepted, and tells nobody. */
    private static final long LOOK_FOR_TERMINATION = TimeUnit.MILLISECONDS.toNanos(100);

    private enum Turn {
        WITH_WAITER,
        OFFERED,
        TAKEN,
        OVER
    }

    private final Executor executor;
    private final Runner runner;
    private final Engine engine;
    private final Lifecycle lifecycle;
    private final Loop loop;

    // Made beforehand, so that handing over needs no memory of ours.
    private final Runnable task = this::runAsTask;
    private final BooleanSupplier turnIsMade = this::isTurnMade;
    private final BooleanSupplier nobodyCloses = this::hasNoClosers;

    /** Guarded by the monitor, as is the next. */
    private Turn turn = Turn.WITH_WAITER;

    /** The calls of {@link #closeHere} under way. They need no task, so the host's refusal of one is no failure. */
    private int closers;

    /** The one that has run the latest task, or closed the base in its place. */
    private volatile @Nullable Thread thread;

    // These belong to whoever has the loop.
    private boolean begun;

    /** What the wait has thrown, which the next turn reports. */
    private @Nullable Throwable failureOfWait;

    Host(Executor executor, Runner runner, Engine engine, Loop loop) {
        this.executor = executor;
        this.runner = runner;
        this.engine = engine;
        this.lifecycle = engine.lifecycle;
        this.loop = loop;
    }

    @Nullable
    Thread thread() {
        return thread;
    }

    // ---- The waiter.

    void serve() {
        while (offerTurn()) {
            lifecycle.enter();
            try {
                loop.awaitWork();
            } catch (Throwable failure) {
                failureOfWait = failure;
            }
            lifecycle.stepAside();
        }
    }

    /** Returns when the turn has been made, and false if that was the last. */
    private boolean offerTurn() {
        set(Turn.OFFERED);
        try {
            executor.execute(task);
            while (!awaitUntil(LOOK_FOR_TERMINATION, turnIsMade)) {
                if (executor instanceof ExecutorService service && service.isTerminated() && isOffered()) {
                    throw new RejectedExecutionException("The host of " + Text.quote(engine.name) + " has terminated");
                }
            }
        } catch (Throwable refusal) {
            awaitUntil(Long.MAX_VALUE, nobodyCloses);
            if (take()) {
                lifecycle.enter();
                runner.fail(refusal);
                end();
            }
        }
        awaitUntil(Long.MAX_VALUE, turnIsMade);
        return !lifecycle.hasClosed();
    }

    // ---- The host.

    private void runAsTask() {
        thread = Thread.currentThread();
        if (take()) {
            makeTurn();
        }
    }

    private void makeTurn() {
        lifecycle.enter();
        RunResult result = RunResult.FAILED;
        try {
            if (failureOfWait != null) {
                runner.fail(failureOfWait);
            } else {
                result = loop.makeHostedTurn(!begun);
                begun = true;
            }
        } catch (Throwable failure) {
            runner.fail(failure);
        }
        if (result == null) {
            lifecycle.stepAside();
            set(Turn.WITH_WAITER);
        } else {
            end();
        }
    }

    private void end() {
        try {
            runner.endHostedRun();
        } finally {
            set(Turn.OVER);
        }
    }

    // ---- Callers that would wait for the loop.

    /**
     * Whether the caller is the host's thread.
     *
     * @param patient whether to wait for the host's next task if that thread is not known, and to say yes if none comes
     */
    @SuppressWarnings("ReferenceEquality")
    boolean isCaller(boolean patient) {
        Thread last = thread;
        if (!patient || (last != null && last.isAlive())) {
            return last == Thread.currentThread();
        }
        if (last != null) {
            askForTurn(); // Swing ends an idle thread, and a pool one whose task has thrown.
        }
        boolean known = awaitUntil(PATIENCE, () -> thread != last || turn == Turn.OVER);
        return !known || thread == Thread.currentThread();
    }

    private void askForTurn() {
        try {
            engine.base.executeUnlimited(() -> {});
        } catch (RejectedExecutionException closing) {
            // The close takes a turn too.
        }
    }

    /** Closes the base on the host's thread and outside a turn, unless another thread has the turn. */
    void closeHere() {
        countClosers(1);
        try {
            engine.request(Lifecycle.CLOSE);
            // A turn that runs out of memory may end before it gets to the close.
            while (awaitUntil(Long.MAX_VALUE, () -> turn != Turn.WITH_WAITER) && take()) {
                thread = Thread.currentThread();
                makeTurn();
            }
        } finally {
            countClosers(-1);
        }
    }

    // ---- The monitor.

    private synchronized void countClosers(int change) {
        closers += change;
        notifyAll();
    }

    private synchronized boolean hasNoClosers() {
        return closers == 0;
    }

    private synchronized void set(Turn next) {
        turn = next;
        notifyAll();
    }

    private synchronized boolean isTurnMade() {
        return turn == Turn.WITH_WAITER || turn == Turn.OVER;
    }

    private synchronized boolean isOffered() {
        return turn == Turn.OFFERED;
    }

    private synchronized boolean take() {
        boolean offered = turn == Turn.OFFERED;
        if (offered) {
            set(Turn.TAKEN);
        }
        return offered;
    }

    /** Waits whatever interrupts come, and returns whether the condition holds. */
    private synchronized boolean awaitUntil(long timeout, BooleanSupplier condition) {
        long start = System.nanoTime();
        boolean interrupted = false;
        for (long left = timeout; !condition.getAsBoolean() && left > 0; left = timeout - (System.nanoTime() - start)) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            } catch (InterruptedException ignored) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return condition.getAsBoolean();
    }
}
