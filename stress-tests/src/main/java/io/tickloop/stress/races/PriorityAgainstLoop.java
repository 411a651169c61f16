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
 * While the loop keeps turning at second 1, an event gets a priority that the base has never used, or moves from a
 * leisurely one to an urgent one. It must then run ahead of a bystander at the default priority: a timer that was added
 * earlier for the same deadline, or a task that is submitted later. The outcome has what the cancel returned, and the
 * runs.
 */
@JCStressTest
@Outcome(id = "(FIRST|SECOND)_\\w+, false, at event bystander", expect = ACCEPTABLE, desc = "The event went first")
@Outcome(id = "MOVED_\\w+, true, at event bystander", expect = ACCEPTABLE, desc = "The cancel won")
@Outcome(id = "MOVED_\\w+, false, at event event bystander", expect = ACCEPTABLE, desc = "It had run at the old one")
@Outcome(expect = FORBIDDEN, desc = "Lost, doubled, or passed by the bystander")
@State
public class PriorityAgainstLoop {
    private enum Use {
        FIRST_ADD,
        FIRST_ACTIVATION,
        SECOND_ACTIVATION,
        MOVED_ADD,
        MOVED_ACTIVATION
    }

    private final Use use = Rig.anyOf(Use.values());
    private final Rig rig = new Rig();
    private final Event event = rig.newTimer("event");

    PriorityAgainstLoop() {
        if (isTimed()) {
            rig.newTimer("bystander").addAt(Rig.second(2));
        }
        if (use != Use.FIRST_ADD && use != Use.FIRST_ACTIVATION) {
            event.priority(Rig.URGENT);
        }
        if (use == Use.MOVED_ADD) {
            event.priority(Rig.LEISURELY).addAt(Rig.second(1));
        }
        rig.skipTo(1);
        if (use == Use.MOVED_ACTIVATION) {
            event.priority(Rig.LEISURELY).activate();
        }
    }

    private boolean isTimed() {
        return use == Use.FIRST_ADD || use == Use.MOVED_ADD;
    }

    @Actor
    void loop() {
        rig.start.cross();
        do {
            rig.base.runNonBlocking();
        } while (!rig.backend.otherActorFinished.isGiven());
    }

    @Actor
    void caller(LLL_Result result) {
        Runnable bystander = () -> rig.note("bystander");
        rig.start.cross();
        try {
            result.r2 = event.cancel();
            event.priority(Rig.URGENT);
            if (isTimed()) {
                event.addAt(Rig.second(2));
            } else {
                event.activate();
                rig.base.execute(bystander);
            }
        } finally {
            rig.backend.otherActorFinished.give();
        }
    }

    @Arbiter
    void judge(LLL_Result result) {
        rig.runThrough(2);
        result.r1 = use;
        result.r3 = rig.trace();
    }
}
