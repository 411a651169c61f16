package io.tickloop.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.tickloop.Event;
import java.time.Duration;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/**
 * Two threads arm one persistent timer, each with its own deadline and period. The add that returns true came second,
 * so the ticks must be all its own.
 */
@JCStressTest
@Outcome(id = "true, false, at 1 3 5", expect = ACCEPTABLE, desc = "From second 1, every 2")
@Outcome(id = "false, true, at 2 5", expect = ACCEPTABLE, desc = "From second 2, every 3")
@Outcome(expect = FORBIDDEN, desc = "The adds were mixed up")
@State
public class AddAgainstAdd {
    private static final Duration TWO_SECONDS = Duration.ofSeconds(2);
    private static final Duration THREE_SECONDS = Duration.ofSeconds(3);

    private final Rig rig = new Rig();
    private final Event timer = rig.newTimer().persistent();

    AddAgainstAdd() {}

    @Actor
    void one(LLL_Result result) {
        rig.start.crossAbreast();
        result.r1 = timer.addAt(Rig.second(1), TWO_SECONDS);
    }

    @Actor
    void other(LLL_Result result) {
        rig.start.crossAbreast();
        result.r2 = timer.addAt(Rig.second(2), THREE_SECONDS);
    }

    @Arbiter
    void judge(LLL_Result result) {
        rig.runThrough(5);
        result.r3 = rig.trace();
    }
}
