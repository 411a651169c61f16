package io.tickloop.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.tickloop.Event;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLLL_Result;

/**
 * An event that is about to run is cancelled, a task is submitted, and the event is activated again. That run belongs
 * behind the task, and not in the event's old place. The outcome has what the cancel returned, and the runs.
 */
@JCStressTest
@Outcome(id = "\\w+, true, at task event, NOTHING_PENDING", expect = ACCEPTABLE, desc = "The cancel won")
@Outcome(id = "\\w+, false, at event task event, NOTHING_PENDING", expect = ACCEPTABLE, desc = "The first run won")
@Outcome(expect = FORBIDDEN, desc = "The new activation was lost, doubled, or run from the old place")
@State
public class ReactivateAgainstRun {
    private enum Reason {
        ACTIVATED,
        DUE
    }

    private final Reason reason = Rig.anyOf(Reason.values());
    private final Rig rig = new Rig();
    private final Event event = rig.newTimer("event");

    ReactivateAgainstRun() {
        if (reason == Reason.DUE) {
            event.addAt(Rig.second(1));
            rig.skipTo(1);
        } else {
            event.activate();
        }
    }

    @Actor
    void loop() {
        rig.start.cross();
        rig.base.runNonBlocking();
    }

    @Actor
    void caller(LLLL_Result result) {
        Runnable task = () -> rig.note("task");
        rig.start.cross();
        result.r2 = event.cancel();
        rig.base.execute(task);
        event.activate();
    }

    @Arbiter
    void judge(LLLL_Result result) {
        result.r1 = reason;
        result.r4 = rig.runThrough(1);
        result.r3 = rig.trace();
    }
}
