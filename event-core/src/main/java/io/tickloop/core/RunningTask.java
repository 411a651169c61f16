package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.core.support.Padded;

/**
 * What a shutdown and {@code cancel(true)} have to know of the executor's task that the loop's thread is running, which
 * is in no queue any more. It needs the loop's lock.
 */
final class RunningTask extends Padded {
    private static final long NONE = 0;

    /** A number, since the collector's barrier would make storing a reference cost as much as the rest of a task. */
    private long executorNumber = NONE;

    /** With {@link Padded}, it gives the numbers above their own cache lines. */
    @SuppressWarnings("UnusedVariable")
    private long pad1, pad2, pad3, pad4, pad5, pad6, pad7;

    private boolean counted;
    private boolean interrupted;

    /** Takes whether the executor's termination waits for the end of this run. */
    void begin(LoopExecutor executor, boolean isCounted) {
        executorNumber = executor.number;
        if (isCounted) {
            counted = true;
        }
    }

    /** Has the executor's termination wait for the run, if it is one of that executor's. Returns whether it is. */
    boolean count(LoopExecutor executor) {
        counted |= executorNumber == executor.number;
        return executorNumber == executor.number;
    }

    /** Interrupts the run, if it is one of that executor's. */
    void interrupt(LoopExecutor executor) {
        if (executorNumber == executor.number) {
            interrupted = true;
            requireNonNull(executor.engine.lifecycle.loopThread()).interrupt();
        }
    }

    /** Clears an interrupt that was for this run, so that it hits no other task, and does not end the loop's run. */
    void end(LoopExecutor executor) {
        executorNumber = NONE;
        if (interrupted) {
            interrupted = false;
            Thread.interrupted();
        }
        if (counted) {
            counted = false;
            executor.shutdown.taskIsOver();
        }
    }
}
