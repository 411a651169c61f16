package io.tickloop.core.executor;

import io.tickloop.MissedTicks;
import io.tickloop.core.event.TaskDoor;
import io.tickloop.core.support.LoopClock;
import org.jspecify.annotations.Nullable;

/**
 * A task that runs until it throws or is cancelled. Its timer is persistent, so the loop arms it again by itself, even
 * when memory is short. For a fixed delay, the end of each run then only postpones it.
 */
final class PeriodicTask extends ScheduledTask<@Nullable Void> {
    private final long period;
    private final boolean fixedRate;

    PeriodicTask(TaskDoor door, Runnable command, long deadline, long period, boolean fixedRate) {
        super(door, command, false, deadline, true);
        this.period = period;
        this.fixedRate = fixedRate;
        timer().persistent().missedTicks(MissedTicks.CATCH_UP);
    }

    @Override
    void submit() {
        door.start(timer(), deadline, period);
    }

    @Override
    int perform() {
        if (super.perform() == FAILED) {
            // Few programs ever look at this future, so the task would otherwise stop in silence.
            if (!isCancelled()) {
                door.reportFailure(this, failure());
            }
            return FAILED;
        }
        deadline = LoopClock.after(fixedRate ? deadline : door.clock().read(), period);
        if (!fixedRate) {
            postpone();
        }
        return WAITING;
    }

    private void postpone() {
        try {
            door.move(timer(), deadline, period);
        } catch (OutOfMemoryError ignored) {
            // The timer stays armed, so the delay counts from the start of this run for once.
        }
    }

    @Override
    public boolean isPeriodic() {
        return true;
    }
}
