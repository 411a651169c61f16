package io.tickloop.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.tickloop.IoEvent;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLLL_Result;

/**
 * A thread takes its channel back with {@code cancelAndWait} just as the loop takes in the event's add, or a change of
 * it. From the return on, the backend must have nothing to do with the channel, until the event is added again. The
 * outcome has what the cancel returned, what became of the channel, and the runs after that add.
 */
@JCStressTest
@Outcome(id = "\\w+, true, free, at event", expect = ACCEPTABLE, desc = "The channel was the caller's")
@Outcome(expect = FORBIDDEN, desc = "The backend kept the channel or took it later, or the next add was lost")
@State
public class GiveBackAgainstWatch {
    private enum Change {
        FIRST_ADD,
        EARLIER_TIMEOUT
    }

    private final Change change = Rig.anyOf(Change.values());
    private final Rig rig = new Rig();
    private final IoEvent event = rig.newReader("event");
    private int watchCallsAtReturn;
    private boolean heldAtReturn;

    GiveBackAgainstWatch() {
        event.add();
        if (change == Change.EARLIER_TIMEOUT) {
            rig.skipTo(0);
            event.addAt(Rig.second(9));
        }
    }

    @Actor
    void loop() {
        rig.start.cross();
        rig.base.runNonBlocking();
    }

    @Actor
    void owner(LLLL_Result result) {
        rig.start.cross();
        try {
            result.r2 = event.cancelAndWait();
        } catch (InterruptedException e) {
            throw new IllegalStateException("Nobody interrupts an actor", e);
        }
        watchCallsAtReturn = rig.backend.watchCalls();
        heldAtReturn = rig.backend.isWatching();
    }

    @Arbiter
    void judge(LLLL_Result result) {
        result.r1 = change;
        rig.base.runNonBlocking();
        result.r3 = heldAtReturn || rig.backend.watchCalls() != watchCallsAtReturn ? "held" : "free";
        event.add();
        rig.backend.makeReadable();
        rig.runThrough(1);
        result.r4 = rig.trace();
    }
}
