package io.tickloop.core.executor;

import io.tickloop.core.inbox.Tracked;
import io.tickloop.core.support.Wrapper;
import org.jspecify.annotations.Nullable;

/**
 * An executor's task, and what all threads share of it. Its timer, if it has one, only says when to try to run it.
 * Whether it runs is settled by its status, which any thread changes by compare-and-set. How each race ends:
 *
 * <ul>
 *   <li><b>Start against cancel or {@code shutdownNow}.</b> Whoever moves it on from {@code WAITING} has won.
 *   <li><b>Cancel against the end of a run.</b> A cancel only adds a flag to {@code RUNNING}. The runner sees it, and
 *       drops the result.
 *   <li><b>Shutdown against a periodic run.</b> A shutdown adds {@code LAST_RUN}. The run may still fail, and otherwise
 *       ends as cancelled.
 *   <li><b>Interrupt against the end of a run.</b> The runner does not leave while {@code INTERRUPTING} is set, and
 *       then clears the interrupt. So it hits no other task, and does not end the loop's run.
 * </ul>
 *
 * <p>It is an interface because a {@link ScheduledTask} is an event, while a {@link Command} has to be small.
 */
interface Task extends Runnable, Tracked, Wrapper {
    int WAITING = 0;
    int SUCCEEDED = 1;
    int FAILED = 1 << 1;
    int CANCELLED = 1 << 2;
    int DONE = SUCCEEDED | FAILED | CANCELLED;

    /** Cancelled because {@code shutdownNow} returns it. */
    int HANDED_BACK = CANCELLED | 1 << 3;

    /** Cancelled because it came too late for a shutdown. The thread that submits it throws. */
    int REFUSED = CANCELLED | 1 << 4;

    int RUNNING = 1 << 5;
    int INTERRUPTING = 1 << 6;
    int INTERRUPTED = 1 << 7;
    int LAST_RUN = 1 << 8;

    // ---- What each kind stores.

    LoopExecutor executor();

    int status();

    boolean replaceStatus(int expected, int next);

    /** The thread that runs it, from just after the claim of the run. */
    @Nullable
    Thread runner();

    void setRunner(@Nullable Thread thread);

    // Its neighbours in the TaskList, under that list's lock.

    @Nullable
    Task older();

    void setOlder(@Nullable Task task);

    @Nullable
    Task newer();

    void setNewer(@Nullable Task task);

    // ---- What the kinds differ in.

    /** A time on the base's clock, or zero for a task of {@code execute} or {@code submit}. */
    long deadline();

    /** Whether its timer has yet to fire. */
    boolean awaitsTimer();

    boolean isPeriodic();

    /** What {@code shutdownNow} returns. */
    Runnable asSubmitted();

    /** Runs the user's code, and finishes the run that has been claimed. It throws nothing. */
    void perform();

    /** Finishes the run that has been claimed, without the user's code. */
    void skip(Throwable refusal);

    /** Called once, when the task is done. A run that was cancelled may still be going on. */
    default void whenDone() {}

    /** Called when it will not run any more, to let go of what it holds. */
    default void release() {}

    /** Whether it is done, and no run is going on. */
    default boolean isOver() {
        int status = status();
        return (status & DONE) != 0 && (status & RUNNING) == 0;
    }

    @Override
    default void track() {
        if (!isOver() || TaskList.isListed(this)) {
            executor().tasks.update(this);
        }
    }

    // ---- Running.

    @Override
    default void run() {
        Workers workers = executor().workers;
        if (workers != null && executor().isLoopThread()) {
            workers.handBack(this);
        } else if (claimRun()) {
            perform();
        }
    }

    /** Takes the place of a run that the workers have refused. */
    default void refuse(Throwable refusal) {
        if (claimRun()) {
            executor().report(this, refusal);
            skip(refusal);
        }
    }

    /** Claims a run for the calling thread, which then has to {@linkplain #finishRun finish} it. */
    private boolean claimRun() {
        if (executor().tasks.isClosed()) {
            track(); // It is refused here if it has come too late.
        }
        if (replaceStatus(WAITING, RUNNING)) {
            setRunner(Thread.currentThread());
            return true;
        }
        if (isOver()) {
            unlist(); // Its cancel has left that to the loop.
        }
        return false;
    }

    /** Ends a run with its outcome, and returns whether the task is to run again. */
    @SuppressWarnings("ThreadPriorityCheck") // The other thread is a few instructions from the end.
    default boolean finishRun(int outcome) {
        int before = status();
        while ((before & INTERRUPTING) != 0 || !tryLeave(before, afterRun(before, outcome))) {
            Thread.yield();
            before = status();
        }
        if ((before & INTERRUPTED) != 0) {
            Thread.interrupted();
        }
        int after = afterRun(before, outcome);
        if (after == WAITING) {
            return true;
        }
        if ((before & CANCELLED) == 0) {
            whenDone();
        }
        release();
        unlist();
        return false;
    }

    private static int afterRun(int before, int outcome) {
        boolean cancelled = (before & CANCELLED) != 0 || (outcome == WAITING && (before & LAST_RUN) != 0);
        return cancelled ? CANCELLED : outcome;
    }

    /** The runner is cleared first, since afterwards another thread may have begun the next run of a periodic task. */
    private boolean tryLeave(int before, int after) {
        setRunner(null);
        if (replaceStatus(before, after)) {
            return true;
        }
        setRunner(Thread.currentThread());
        return false;
    }

    // ---- Cancelling.

    /** Cancels the task unless it is done, and returns whether this call did so. A run goes on. */
    default boolean cancelUnlessDone() {
        while (true) {
            int before = status();
            if (before == WAITING && withdraw(CANCELLED)) {
                return true;
            }
            if ((before & DONE) != 0) {
                return false;
            }
            if (before != WAITING && replaceStatus(before, before | CANCELLED)) {
                whenDone();
                return true;
            }
        }
    }

    /** Moves a task that waits to one of the cancelled states, and returns whether this call did so. */
    default boolean withdraw(int cancelled) {
        if (!replaceStatus(WAITING, cancelled)) {
            return false;
        }
        whenDone();
        release();
        // Otherwise the loop comes across the task again: as a cancelled timer, or when its turn to run has come.
        LoopExecutor executor = executor();
        if (executor.tasks.isClosed() || executor.isLoopThread() || executor.workers != null) {
            unlist();
        }
        return true;
    }

    /** For a task that is over. After a shutdown that cannot be put off, since it may be the last. */
    default void unlist() {
        LoopExecutor executor = executor();
        if (!executor.isLoopThread() || executor.tasks.isClosed()) {
            executor.tasks.update(this);
        } else if (TaskList.isListed(this)) {
            executor.trackLater(this);
        }
    }

    /** For a shutdown: lets a periodic task begin no further run, and unlists a task that is over. */
    default void stopRepeating() {
        for (int before = status(); isPeriodic() && (before & DONE) == 0; before = status()) {
            if (before == WAITING ? withdraw(CANCELLED) : replaceStatus(before, before | LAST_RUN)) {
                break;
            }
        }
        executor().tasks.update(this);
    }

    @SuppressWarnings("ThreadPriorityCheck") // The other thread is a few instructions from letting this one go on.
    default void interruptIfRunning() {
        for (int before = status(); (before & RUNNING) != 0; before = status()) {
            if ((before & INTERRUPTING) == 0 && replaceStatus(before, before | INTERRUPTING)) {
                interruptRunner();
                return;
            }
            Thread.yield();
        }
    }

    @SuppressWarnings("ThreadPriorityCheck")
    private void interruptRunner() {
        try {
            Thread thread = runner();
            while (thread == null) {
                Thread.yield();
                thread = runner();
            }
            thread.interrupt();
        } finally {
            int before = status();
            while (!replaceStatus(before, (before & ~INTERRUPTING) | INTERRUPTED)) {
                before = status();
            }
        }
    }
}
