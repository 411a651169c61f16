package io.tickloop.bench.timers;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.bench.measure.Rounds;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A scheduler that skips its work does not get a result. */
class ChecksTest {
    private static final Delays HOUR = Delays.of(Duration.ofHours(1));

    @Test
    void firingEarlyFails() {
        assertFails(new Burst(10, HOUR), new Cheat(Long.MAX_VALUE), "fired early");
    }

    @Test
    void losingTimersFails() {
        TimerJob job = new Upkeep(Upkeep.Change.RESET, Upkeep.Pick.RANDOM, 10, HOUR, 10, 0);

        assertFails(job, new Cheat(0), "neither pending");
    }

    private static void assertFails(TimerJob job, Scheduler<?> scheduler, String problem) {
        var failure = assertThrows(IllegalStateException.class, () -> new Rounds(0, 1).run(job.open(() -> scheduler)));
        assertTrue(failure.getMessage().contains(problem), failure::getMessage);
    }

    /** Fires timers up to some delay at once, and forgets the others. */
    private static final class Cheat extends Scheduler<Task> {
        private final long longestFired;

        Cheat(long longestFired) {
            super(Order.NONE, Home.ANY_THREAD);
            this.longestFired = longestFired;
        }

        @Override
        Task schedule(Task task, long delay) {
            if (delay <= longestFired) {
                task.fire();
            }
            return task;
        }

        @Override
        boolean cancel(Task timer) {
            return false;
        }

        @Override
        public void close() {}
    }
}
