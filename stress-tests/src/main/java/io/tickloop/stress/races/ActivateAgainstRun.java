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

/** An event is activated just as it runs for an earlier activation. Its last run must see what preceded the new one. */
@JCStressTest
@Outcome(id = "true, at 0, NOTHING_PENDING", expect = ACCEPTABLE, desc = "The activations merged")
@Outcome(id = "true, at 0 0, NOTHING_PENDING", expect = ACCEPTABLE, desc = "Each activation had its run")
@Outcome(expect = FORBIDDEN, desc = "An activation was lost or doubled")
@State
public class ActivateAgainstRun {
    private final Rig rig = new Rig();
    private final Event event = rig.base.newTimer((self, ready) -> look());
    private boolean written;
    private boolean seen;

    ActivateAgainstRun() {
        event.activate();
    }

    private void look() {
        seen = written;
        rig.note();
    }

    @Actor
    void loop() {
        rig.start.cross();
        rig.base.runNonBlocking();
    }

    @Actor
    void activator() {
        rig.start.cross();
        written = true;
        event.activate();
    }

    @Arbiter
    void judge(LLL_Result result) {
        result.r3 = rig.runThrough(0);
        result.r1 = seen;
        result.r2 = rig.trace();
    }
}
