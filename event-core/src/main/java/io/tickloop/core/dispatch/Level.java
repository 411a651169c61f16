package io.tickloop.core.dispatch;

/** All that the loop keeps for one priority: what waits to run, its timers, and the way in from its two lanes. */
final class Level {
    final RunQueues runQueues;
    final Timers timers;
    final ChangeIntake timerIntake;
    final TaskIntake taskIntake;

    Level(RunQueues runQueues, Timers timers, ChangeIntake timerIntake, TaskIntake taskIntake) {
        this.runQueues = runQueues;
        this.timers = timers;
        this.timerIntake = timerIntake;
        this.taskIntake = taskIntake;
    }
}
