package io.tickloop.bench.timers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Rounds;
import io.tickloop.bench.measure.Sample;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A scheduler that skips its work does not get a result, and one that only refuses some does. */
class ChecksTest {
    private static final Delays HOUR = Delays.of(Duration.ofHours(1));

    @Test
    void firingEarlyFails() {
        assertFails(Burst.ofTimers(10, HOUR), new Cheat(Long.MAX_VALUE), "fired early");
    }

    @Test
    void losingTimersFails() {
        TimerJob job = new Upkeep(Upkeep.Change.RESET_RANDOM, 10, HOUR, 10, 0);

        assertFails(job, new Cheat(0), "neither pending");
    }

    @Test
    void losingTheFirstAddsFails() {
        assertFails(new FirstAdds(10, HOUR), new Cheat(0), "timers that were pending");
    }

    @ParameterizedTest
    @EnumSource
    void aRoundWaitsForTheLastTimerOfEachProducer(Producers.Kind kind) throws IOException {
        Set<Thread> producers = ConcurrentHashMap.newKeySet();
        Set<Thread> drained = ConcurrentHashMap.newKeySet();
        Cheat witness = new Cheat(0) {
            @Override
            Task trySchedule(Task task, long delay) {
                (delay == 0 ? drained : producers).add(Thread.currentThread());
                return super.trySchedule(task, delay);
            }

            @Override
            boolean cancel(Task timer) {
                return true;
            }
        };

        Rounds.FIRST.run(new Producers(kind, 3, 6_000, HOUR).open(() -> witness));

        assertEquals(3, producers.size());
        assertEquals(producers, drained);
        producers.forEach(thread -> assertEquals(kind == Producers.Kind.VIRTUAL, thread.isVirtual()));
    }

    @Test
    void runningATaskTwiceFails() {
        Cheat repeater = new Cheat(0) {
            @Override
            void tryExecute(Task task) {
                task.fire();
                task.fire();
            }
        };

        assertFails(Burst.ofTasks(10), repeater, "tasks that ran");
    }

    @Test
    void aPacedRoundCountsEarlyTimers() throws IOException {
        List<Sample> samples = Rounds.FIRST.run(new Paced(100, 1, HOUR).open(() -> new Cheat(Long.MAX_VALUE)));

        assertEquals(10.0, samples.getFirst().values().get(Metric.EARLY));
    }

    @Test
    void whatIsRefusedIsSubmittedAgain() throws IOException {
        for (Burst job : List.of(Burst.ofTasks(10), Burst.ofTimers(10, Delays.of(Duration.ZERO)))) {
            Cheat reluctant = new Cheat(0) {
                private boolean refuses;

                @Override
                Task trySchedule(Task task, long delay) {
                    refuses = !refuses;
                    if (refuses) {
                        throw new RejectedExecutionException();
                    }
                    return super.trySchedule(task, delay);
                }
            };

            assertEquals(1, Rounds.FIRST.run(job.open(() -> reluctant)).size());
        }
    }

    private static void assertFails(TimerJob job, Scheduler<?> scheduler, String problem) {
        var failure = assertThrows(IllegalStateException.class, () -> Rounds.FIRST.run(job.open(() -> scheduler)));
        assertTrue(failure.getMessage().contains(problem), failure::getMessage);
    }

    /** Fires timers up to some delay at once, and forgets the others. */
    private static class Cheat extends Scheduler<Task> {
        private final long longestFired;

        Cheat(long longestFired) {
            super(Order.NONE, Home.ANY_THREAD);
            this.longestFired = longestFired;
        }

        @Override
        Task trySchedule(Task task, long delay) {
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
