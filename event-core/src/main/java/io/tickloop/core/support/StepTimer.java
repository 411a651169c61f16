package io.tickloop.core.support;

import java.util.concurrent.TimeUnit;

/**
 * Bounds one of the loop's own steps in real time, such as filing thousands of timers in a queue that has outgrown the
 * processor's cache. A short step never reads the clock, and on a clock of the user's no step ends, so that virtual
 * time stays repeatable. It needs the loop's lock.
 */
public final class StepTimer {
    private static final int OPERATIONS_PER_LOOK = 128;
    private static final long LONGEST_STEP = TimeUnit.MICROSECONDS.toNanos(150);

    private final boolean enabled;
    private long firstLook;

    public StepTimer(LoopClock clock) {
        this.enabled = clock.isSystemClock();
    }

    /** Whether the step should end, given the number of its operations, which has to count up from zero. */
    public boolean isOver(long operations) {
        if (operations % OPERATIONS_PER_LOOK != 0 || operations == 0 || !enabled) {
            return false;
        }
        long now = System.nanoTime();
        if (operations == OPERATIONS_PER_LOOK) {
            firstLook = now;
        }
        return now - firstLook >= LONGEST_STEP;
    }
}
