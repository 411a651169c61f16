package io.tickloop.core;

import io.tickloop.core.support.LoopClock;
import org.jspecify.annotations.Nullable;

/** A task that runs until it throws or is cancelled. The end of each run adds its timer again, so no two overlap. */
final class PeriodicTask extends ScheduledTask<@Nullable Void> {
    private final long period;
    private final boolean fixedRate;

    /** The number of its last add, from the second on. It is written before the word. */
    private long laterOrder;

    private boolean hasRepeated;

    PeriodicTask(LoopExecutor executor, Runnable command, long period, boolean fixedRate) {
        super(executor, command);
        this.period = period;
        this.fixedRate = fixedRate;
    }

    /** Few programs ever look at this future, so the task would otherwise stop in silence. */
    @Override
    boolean reportsFailure() {
        return true;
    }

    @Override
    void succeed(@Nullable Object result) {
        Engine engine = executor.engine;
        laterOrder = engine.lifecycle.isLoopThread() ? engine.sequence.nextOnLoop() : engine.sequence.next();
        hasRepeated = true;
        endRunAndRepeat(LoopClock.after(fixedRate ? deadline() : engine.clock.read(), period));
    }

    /** The next run still comes. */
    @Override
    void skip(Throwable refusal) {
        succeed(null);
    }

    boolean hasRepeated() {
        return hasRepeated;
    }

    @Override
    public long addOrder() {
        return hasRepeated ? laterOrder : order();
    }

    @Override
    public boolean isPeriodic() {
        return true;
    }
}
