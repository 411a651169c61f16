package io.tickloop.stress.soak;

import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The numbered tasks of one producer. Each must run once, and right after the one before, whichever way it came in. */
final class TaskSequence {
    private final Audit audit;

    /** Written by the loop. */
    private volatile long ran;

    // Written by the producer.
    private long submitted;
    private volatile @Nullable Thread waiter;

    TaskSequence(Audit audit) {
        this.audit = audit;
    }

    void submitTo(Executor executor) {
        long number = submitted++;
        audit.tasks.increment();
        executor.execute(() -> run(number));
    }

    private void run(long number) {
        if (number != ran) {
            audit.fail(new AssertionError("Lost, doubled or out of order: task " + number + " ran in place of " + ran));
        }
        if (Thread.interrupted()) {
            audit.fail(new AssertionError("A task was hit by an interrupt that was meant for another"));
        }
        ran = number + 1;
        LockSupport.unpark(waiter);
    }

    /** Waits until all have run. */
    void settle() {
        waiter = Thread.currentThread();
        Audit.await(() -> ran == submitted, "Lost: a task has not run");
        waiter = null;
    }
}
