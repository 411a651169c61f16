package io.tickloop.core.executor;

import io.tickloop.core.event.StateWord;
import io.tickloop.core.support.LoopClock;
import org.jspecify.annotations.Nullable;

/** A task that runs until it throws or is cancelled. The end of each run adds its timer again, so no two overlap. */
final class PeriodicTask extends ScheduledTask<@Nullable Void> {
    private final long period;
    private final boolean fixedRate;

    /** It takes details of its own, with which the loop can add it again however full the heap is. */
    PeriodicTask(TaskDetails own, Runnable command, long deadline, long period, boolean fixedRate) {
        super(own, command, false, deadline, true);
        this.period = period;
        this.fixedRate = fixedRate;
    }

    /**
     * While the workers have the task its timer has no deadline, and would keep the base's run going for ever. A cancel
     * may have had no memory to stop it, so the worker makes sure.
     */
    @Override
    public void run() {
        super.run();
        if (isOver() && StateWord.isOnlyAdded(word())) {
            cancelWithoutFail(executor().isLoopThread());
        }
    }

    @Override
    public void perform() {
        try {
            ((Runnable) work()).run();
            deadline = nextDeadline();
        } catch (Throwable error) {
            // Few programs ever look at this future, so the task would otherwise stop in silence.
            if (!isCancelled()) {
                executor().report(work(), error);
            }
            fail(error);
            return;
        }
        repeat();
    }

    @Override
    void handOver(Workers workers) {
        restartTimer(LoopClock.NEVER); // So that the base's run() does not return before the next run has its deadline.
        super.handOver(workers);
    }

    /** The next run still comes. */
    @Override
    public void skip(Throwable refusal) {
        deadline = nextDeadline();
        repeat();
    }

    private long nextDeadline() {
        return LoopClock.after(fixedRate ? deadline : engine().clock.read(), period);
    }

    private void repeat() {
        if (finishRun(WAITING)) {
            restartTimer(deadline);
        }
    }

    private void restartTimer(long time) {
        addWithoutFail(time);
        if (isDone()) {
            stopTimer(); // A cancel has come too early to find it added, and so the loop will not come across it again.
            unlist();
        }
    }

    @Override
    public boolean isPeriodic() {
        return true;
    }
}
