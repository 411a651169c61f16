package io.tickloop.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.tickloop.Event;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** A timer is brought forward from second 3 to second 1 just as the loop takes in its first add. */
@JCStressTest
@Outcome(id = "true, at 1", expect = ACCEPTABLE, desc = "One run, at the last deadline")
@Outcome(expect = FORBIDDEN, desc = "The loop missed the second add")
@State
public class AddAgainstIntake {
    private final Rig rig = new Rig();
    private final Event timer = rig.newTimer();

    AddAgainstIntake() {
        timer.addAt(Rig.second(3));
    }

    @Actor
    void loop() {
        rig.start.cross();
        rig.base.runNonBlocking();
    }

    @Actor
    void adder(LL_Result result) {
        rig.start.cross();
        result.r1 = timer.addAt(Rig.second(1));
    }

    @Arbiter
    void judge(LL_Result result) {
        rig.runThrough(3);
        result.r2 = rig.trace();
    }
}
