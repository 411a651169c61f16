package io.tickloop.bench.timers;

import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Setup;
import io.tickloop.bench.measure.Workload;

/**
 * Finds the longest turn of a loop while many timers are added, postponed, fired and cancelled.
 *
 * @param spacing the nanoseconds between neighbouring deadlines on average; zero gives all timers the same one
 */
public record Pause(int timers, long spacing, Source source) {
    /** Loading classes and interpreting would make the longest turns, so some small rounds come first. */
    private static final int WARM_UP_ROUNDS = 2;

    /** Who changes the timers. */
    public enum Source {
        CALLBACKS,
        THREAD
    }

    public Workload open(Setup setup) {
        return new Workload() {
            @Override
            public void warmUp() {
                for (int round = 0; round < WARM_UP_ROUNDS; round++) {
                    PauseRound.run(new Pause(timers / 10, spacing, source), setup);
                }
            }

            @Override
            public Sample round() {
                return PauseRound.run(Pause.this, setup);
            }
        };
    }
}
