package io.tickloop.core.executor;

import io.tickloop.core.event.StateWord;
import io.tickloop.core.event.TrackedEvent;
import io.tickloop.core.support.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * What all threads share of an executor's task. The task is its own timer, which only says when to try to run it.
 * Whether it runs is settled by one field, which any thread changes by compare-and-set. How each race ends:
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
 */
abstract class TaskState extends TrackedEvent {
    static final int WAITING = 0;
    static final int SUCCEEDED = 1;
    static final int FAILED = 1 << 1;
    static final int CANCELLED = 1 << 2;
    static final int DONE = SUCCEEDED | FAILED | CANCELLED;

    /** Cancelled because {@code shutdownNow} returns it. */
    static final int HANDED_BACK = CANCELLED | 1 << 3;

    /** Cancelled because it came too late for a shutdown. The thread that submits it throws. */
    static final int REFUSED = CANCELLED | 1 << 4;

    private static final int RUNNING = 1 << 5;
    private static final int INTERRUPTING = 1 << 6;
    private static final int INTERRUPTED = 1 << 7;
    private static final int LAST_RUN = 1 << 8;

    private static final VarHandle STATE = Handles.field(MethodHandles.lookup(), "state", short.class);
    private static final VarHandle RUNNER = Handles.field(MethodHandles.lookup(), "runner", Thread.class);

    // Its neighbours in the TaskList, under that list's lock.
    @Nullable
    TaskState older;

    @Nullable
    TaskState newer;

    /** A short, so that the task's kind fits beside it, and a task stays at 80 bytes. */
    private volatile short state;

    /** Set just after the start of a run. */
    @SuppressWarnings("unused") // Used through RUNNER.
    private @Nullable Thread runner;

    TaskState(TaskDetails details) {
        super(details);
    }

    final LoopExecutor executor() {
        return ((TaskDetails) details()).executor;
    }

    /** Called once, when the task is done. A run that was cancelled may still be going on. */
    abstract void whenDone();

    /** Called when a task that was cancelled will not run any more, to let go of what it holds. */
    abstract void release();

    abstract boolean isPeriodic();

    final int state() {
        return state;
    }

    /** Whether it is done, and no run is going on. */
    final boolean isOver() {
        int seen = state;
        return (seen & DONE) != 0 && (seen & RUNNING) == 0;
    }

    @Override
    protected final void track() {
        executor().tasks.update(this);
    }

    // ---- Running.

    /** Claims a run for the calling thread, which then has to {@linkplain #finishRun finish} it. */
    final boolean claimRun() {
        if (replace(WAITING, RUNNING)) {
            setRunner(Thread.currentThread());
            return true;
        }
        if (isOver()) {
            track(); // Its cancel has left that to the loop.
        }
        return false;
    }

    /** Ends a run with its outcome, and returns whether the task is to run again. */
    @SuppressWarnings("ThreadPriorityCheck") // The other thread is a few instructions from the end.
    final boolean finishRun(int outcome) {
        int before = state;
        while ((before & INTERRUPTING) != 0 || !tryLeave(before, afterRun(before, outcome))) {
            Thread.yield();
            before = state;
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
        if (after == CANCELLED) {
            release();
        }
        stopTimer();
        track();
        return false;
    }

    private static int afterRun(int before, int outcome) {
        boolean cancelled = (before & CANCELLED) != 0 || (outcome == WAITING && (before & LAST_RUN) != 0);
        return cancelled ? CANCELLED : outcome;
    }

    /** The runner is cleared first, since afterwards another thread may have begun the next run of a periodic task. */
    private boolean tryLeave(int before, int after) {
        setRunner(null);
        if (replace(before, after)) {
            return true;
        }
        setRunner(Thread.currentThread());
        return false;
    }

    // ---- Cancelling.

    /** Cancels the task unless it is done, and returns whether this call did so. A run goes on. */
    final boolean cancelUnlessDone() {
        while (true) {
            int before = state;
            if (before == WAITING && withdraw(CANCELLED)) {
                return true;
            }
            if ((before & DONE) != 0) {
                return false;
            }
            if (before != WAITING && replace(before, before | CANCELLED)) {
                whenDone();
                return true;
            }
        }
    }

    /** Moves a task that waits to one of the cancelled states, and returns whether this call did so. */
    final boolean withdraw(int cancelled) {
        if (!replace(WAITING, cancelled)) {
            return false;
        }
        whenDone();
        release();
        stopTimer();
        // Otherwise the loop comes across the task again: as a cancelled timer, or when its turn to run has come.
        if (executor().tasks.isClosed() || engine().lifecycle.isLoopThread()) {
            track();
        }
        return true;
    }

    final void stopTimer() {
        try {
            if (StateWord.isPending(word())) {
                applyCancel();
            }
        } catch (OutOfMemoryError ignored) {
            // The timer stays until its deadline, and then finds the task over.
        }
    }

    /** For a shutdown: lets a periodic task begin no further run, and unlists a task that is over. */
    final void stopRepeating() {
        for (int before = state; isPeriodic() && (before & DONE) == 0; before = state) {
            if (before == WAITING ? withdraw(CANCELLED) : replace(before, before | LAST_RUN)) {
                break;
            }
        }
        track();
    }

    @SuppressWarnings("ThreadPriorityCheck") // The other thread is a few instructions from letting this one go on.
    final void interruptIfRunning() {
        for (int before = state; (before & RUNNING) != 0; before = state) {
            if ((before & INTERRUPTING) == 0 && replace(before, before | INTERRUPTING)) {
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
            int before = state;
            while (!replace(before, (before & ~INTERRUPTING) | INTERRUPTED)) {
                before = state;
            }
        }
    }

    final @Nullable Thread runner() {
        return (Thread) RUNNER.getAcquire(this);
    }

    private void setRunner(@Nullable Thread thread) {
        RUNNER.setOpaque(this, thread);
    }

    private boolean replace(int expected, int next) {
        return STATE.compareAndSet(this, (short) expected, (short) next);
    }
}
