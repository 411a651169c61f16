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
import org.openjdk.jcstress.infra.results.LLLL_Result;

/** A timer is cancelled just as it fires at second 1. The outcome has what the cancel returned, and the runs. */
@JCStressTest
@Outcome(id = "(ONE_SHOT|PERSISTENT), true, never, NOTHING_PENDING", expect = ACCEPTABLE, desc = "The cancel won")
@Outcome(id = "ONE_SHOT, false, at 1, NOTHING_PENDING", expect = ACCEPTABLE, desc = "The expiry won")
@Outcome(id = "PERSISTENT, true, at 1, NOTHING_PENDING", expect = ACCEPTABLE, desc = "The cancel ended later ticks")
@Outcome(expect = FORBIDDEN, desc = "Both won, or neither")
@State
public class CancelAgainstExpiry {
    private enum Kind {
        ONE_SHOT,
        PERSISTENT
    }

    private final Kind kind = Rig.anyOf(Kind.values());
    private final Rig rig = new Rig();
    private final Event timer = kind == Kind.PERSISTENT ? rig.newTimer().persistent() : rig.newTimer();

    CancelAgainstExpiry() {
        timer.add(Duration.ofSeconds(1));
        rig.skipTo(1);
    }

    @Actor
    void loop() {
        rig.start.cross();
        rig.base.runNonBlocking();
    }

    @Actor
    void canceller(LLLL_Result result) {
        rig.start.cross();
        result.r2 = timer.cancel();
    }

    @Arbiter
    void judge(LLLL_Result result) {
        result.r1 = kind;
        result.r4 = rig.runThrough(2);
        result.r3 = rig.trace();
    }
}
