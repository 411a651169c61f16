package io.tickloop.core.dispatch;

import io.tickloop.core.inbox.Inbox;

/** The first step of a turn: takes in what other threads have submitted, from all lanes. It belongs to the loop. */
public final class Intake {
    private final Inbox inbox;
    private final Levels levels;
    private final EventIndex index;
    private final ChangeIntake watchers;

    private boolean sawWatcher;

    Intake(Inbox inbox, Levels levels, EventIndex index, ChangeIntake watchers) {
        this.inbox = inbox;
        this.levels = levels;
        this.index = index;
        this.watchers = watchers;
    }

    /** Makes the caller the consumer of the inbox, for a run. */
    public void beginRun() {
        inbox.beginRun();
        for (Level level : levels.inUse()) {
            level.taskIntake.beginRun();
        }
    }

    /**
     * Takes in a bounded amount from each lane. Lanes are taken in the opposite order to that in which their ends are
     * fixed, so that a task or a dump finds the changes and the more urgent activations that its thread made before it.
     */
    public void takeSome() {
        Level[] inUse;
        do {
            inUse = levels.inUse();
            for (int i = inUse.length - 1; i >= 0; i--) {
                inUse[i].taskIntake.beginStep();
            }
        } while (inUse.length != levels.inUse().length); // A priority has been used for the first time.
        watchers.beginStep();
        boolean revisited = index.revisit();
        for (Level level : inUse) {
            level.timerIntake.beginStep();
            level.timerIntake.takeSome(level.timers.takeIntakeQuota());
        }
        sawWatcher = watchers.takeSome(Integer.MAX_VALUE) || revisited;
        for (Level level : inUse) {
            level.taskIntake.admitSome();
        }
        inbox.publishProgress();
    }

    /**
     * Takes in every change of an event, so that timers which were added between runs fire in their order.
     *
     * @param evenInAFlood whether that goes for timers that come due faster than they run. A loop that is driven step
     *     by step would otherwise never refuse them.
     */
    public void takeAllChanges(boolean evenInAFlood) {
        for (Level level : levels.inUse()) {
            if (evenInAFlood || !level.timers.isFlooded()) {
                level.timerIntake.takeAll();
            }
        }
        watchers.takeAll();
        inbox.publishProgress();
    }

    public boolean isEmpty() {
        for (Level level : levels.inUse()) {
            if (!level.taskIntake.isEmpty() || !level.timerIntake.lane().isEmpty()) {
                return false;
            }
        }
        return inbox.watchers.isEmpty() && !index.hasEventsToRevisit();
    }

    /** Whether a step would find an entry now. If not, and it is not empty either, a producer is in mid-offer. */
    public boolean hasNext() {
        for (Level level : levels.inUse()) {
            if (level.taskIntake.isBehind()
                    || level.taskIntake.lane().hasNext()
                    || level.timerIntake.lane().hasNext()) {
                return true;
            }
        }
        return inbox.watchers.hasNext() || index.mayRevisitNow();
    }

    /** Whether the last step left entries that it could have taken. */
    public boolean isBehind() {
        for (Level level : levels.inUse()) {
            if (level.taskIntake.isBehind() || level.timerIntake.isBehind()) {
                return true;
            }
        }
        return watchers.isBehind() || index.mayRevisitNow();
    }

    /** Whether the last step left entries that it could not take: behind a hole, or for lack of memory. */
    public boolean isBlocked() {
        for (Level level : levels.inUse()) {
            if (level.taskIntake.isBlocked() || level.timerIntake.isBlocked()) {
                return true;
            }
        }
        return watchers.isBlocked();
    }

    /** Whether the last step took in a change of a watcher. */
    public boolean sawWatcher() {
        return sawWatcher;
    }

    /** Whether other threads have cancelled anything since the last call. */
    public boolean takeSawCancel() {
        boolean saw = watchers.takeSawCancel();
        for (Level level : levels.inUse()) {
            saw |= level.timerIntake.takeSawCancel();
        }
        return saw;
    }

    /** What is in the lanes or deferred. Another thread gets a figure that may be a moment old. */
    long backlog() {
        long sum = inbox.size();
        for (Level level : levels.inUse()) {
            sum += level.taskIntake.deferredCount();
        }
        return sum;
    }
}
