package io.tickloop.core;

import io.tickloop.core.support.Wrapper;

/** What a shutdown needs of an executor's task, whether or not that has a future. */
interface Task extends Wrapper {
    LoopExecutor executor();

    /** A time on the base's clock, or zero for a task of {@code execute} or {@code submit}. */
    long deadline();

    /** Its place among equal deadlines. */
    long addOrder();

    boolean isPeriodic();

    /** What {@code shutdownNow} returns. */
    Runnable asSubmitted();

    /**
     * Marks it as one that the executor's termination waits for, unless it is over or marked. Returns whether this call
     * did so. It needs the loop's lock.
     */
    boolean count();

    /** Cancels it unless it has begun, and returns whether this call did so. It needs the loop's lock. */
    boolean withdraw();

    /**
     * For the thread that has submitted it, and then found the executor shut down: withdraws it unless it has begun.
     * Returns whether this call did so, and so has to refuse it. That goes for one that has been counted too, which a
     * closing base might never run.
     */
    boolean withdrawIfLate();
}
