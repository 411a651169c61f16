package io.tickloop.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.tickloop.Event;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/**
 * A timer is pushed out to second 3 just as it fires at second 1. The outcome has what the add returned, and the runs.
 */
@JCStressTest
@Outcome(id = "true, at 3, NOTHING_PENDING", expect = ACCEPTABLE, desc = "The add replaced the first one")
@Outcome(id = "false, at 1 3, NOTHING_PENDING", expect = ACCEPTABLE, desc = "Each add had its run")
@Outcome(expect = FORBIDDEN, desc = "A run was early, lost or doubled")
@State
public class PostponeAgainstExpiry {
    private final Rig rig = new Rig();
    private final Event timer = rig.newTimer();

    PostponeAgainstExpiry() {
        timer.addAt(Rig.second(1));
        rig.skipTo(1);
    }

    @Actor
    void loop() {
        rig.start.cross();
        rig.base.runNonBlocking();
    }

    @Actor
    void postponer(LLL_Result result) {
        rig.start.cross();
        result.r1 = timer.addAt(Rig.second(3));
    }

    @Arbiter
    void judge(LLL_Result result) {
        result.r3 = rig.runThrough(4);
        result.r2 = rig.trace();
    }
}
