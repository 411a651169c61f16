package io.tickloop.core.executor;

import io.tickloop.core.event.TaskDoor;
import io.tickloop.core.support.Handles;
import io.tickloop.core.support.Wrapper;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A task of a {@link LoopExecutor}, which stays in the {@link TaskRegistry} until it will not run any more. Its state
 * is one int that any thread changes by compare-and-set, so that each race has one winner:
 *
 * <ul>
 *   <li><b>Start against cancel or {@code shutdownNow}.</b> Whoever moves it on from {@code WAITING} owns it, and later
 *       retires it.
 *   <li><b>Cancel against the end of a run.</b> A cancel only adds a flag to {@code RUNNING}. The runner sees it, drops
 *       the result, and retires the task.
 *   <li><b>Shutdown against a periodic run.</b> A shutdown adds {@code LAST_RUN}. The run may still fail, and otherwise
 *       ends as cancelled.
 *   <li><b>Interrupt against the end of a run.</b> The runner does not leave while {@code INTERRUPTING} is set, and
 *       then clears the interrupt. So it hits no other task, and does not end the loop's run.
 * </ul>
 */
abstract class TrackedTask implements Runnable, Wrapper {
    static final int WAITING = 0;
    static final int SUCCEEDED = 1;
    static final int FAILED = 1 << 1;
    static final int CANCELLED = 1 << 2;
    static final int DONE = SUCCEEDED | FAILED | CANCELLED;

    /** With {@code CANCELLED}: {@code shutdownNow} has returned it. */
    static final int HANDED_BACK = 1 << 3;

    private static final int RUNNING = 1 << 4;
    private static final int INTERRUPTING = 1 << 5;
    private static final int INTERRUPTED = 1 << 6;
    private static final int LAST_RUN = 1 << 7;

    private static final VarHandle STATE = Handles.field(MethodHandles.lookup(), "state", int.class);
    private static final VarHandle RUNNER = Handles.field(MethodHandles.lookup(), "runner", Thread.class);

    final TaskDoor door;

    /** Where the registry has it. */
    TaskRegistry.@Nullable Page page;

    /** Gives its slot in the page. It rises with each task of a thread, until it wraps around. */
    int ticket;

    private volatile int state;

    /** Set just after the start of a run. */
    @SuppressWarnings("unused") // Used through RUNNER.
    private @Nullable Thread runner;

    TrackedTask(TaskDoor door) {
        this.door = door;
    }

    /** Gives the task to the loop, or throws and changes nothing. */
    abstract void submit();

    /** Runs the user's code, throws nothing, and returns the next state: {@code WAITING} if it is to run again. */
    abstract int perform();

    /** What {@code shutdownNow} hands back. */
    abstract Runnable asSubmitted();

    /** Called once, when the task is done. A run that was cancelled may still be going on. */
    void whenDone() {}

    /** Called when the task will not run any more, to let go of what it holds. It may be called again. */
    void release() {}

    boolean isPeriodic() {
        return false;
    }

    /** Its deadline on the base's clock, or zero if it was submitted with no delay. */
    long deadline() {
        return 0;
    }

    final int stateBits() {
        return state;
    }

    @Override
    public final void run() {
        if (replace(WAITING, RUNNING)) {
            setRunner(Thread.currentThread());
            endRun(perform());
        } else if (isWithdrawn()) {
            release(); // The cancel may have had no memory to stop a periodic timer.
        }
    }

    /** Whether it was cancelled, and no run is going on. */
    final boolean isWithdrawn() {
        return (state & (CANCELLED | RUNNING)) == CANCELLED;
    }

    @SuppressWarnings("ThreadPriorityCheck") // The other thread is a few instructions from the end.
    private void endRun(int outcome) {
        int before = state;
        while ((before & INTERRUPTING) != 0 || !tryLeave(before, afterRun(before, outcome))) {
            Thread.yield();
            before = state;
        }
        if ((before & INTERRUPTED) != 0) {
            Thread.interrupted();
        }
        if (afterRun(before, outcome) != WAITING) {
            if ((before & CANCELLED) == 0) {
                whenDone();
            }
            retire();
        }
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

    /** Lets a periodic task begin no further run. */
    final void stopRepeating() {
        if (!isPeriodic()) {
            return;
        }
        for (int before = state; (before & DONE) == 0; before = state) {
            if (before == WAITING ? withdraw(CANCELLED) : replace(before, before | LAST_RUN)) {
                return;
            }
        }
    }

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

    /** Moves a task that waits to the given state and retires it, and returns whether this call did so. */
    final boolean withdraw(int cancelled) {
        if (!replace(WAITING, cancelled)) {
            return false;
        }
        whenDone();
        retire();
        return true;
    }

    private void retire() {
        release();
        TaskRegistry.remove(this);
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
            var thread = (Thread) RUNNER.getAcquire(this);
            while (thread == null) {
                Thread.yield();
                thread = (Thread) RUNNER.getAcquire(this);
            }
            thread.interrupt();
        } finally {
            int before = state;
            while (!replace(before, (before & ~INTERRUPTING) | INTERRUPTED)) {
                before = state;
            }
        }
    }

    private void setRunner(@Nullable Thread thread) {
        RUNNER.setOpaque(this, thread);
    }

    private boolean replace(int expected, int next) {
        return STATE.compareAndSet(this, expected, next);
    }
}
