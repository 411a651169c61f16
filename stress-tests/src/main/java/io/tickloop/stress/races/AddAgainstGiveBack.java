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
 * A channel gets a new event just as its last other one ends, and the channel is given back. Afterwards a latecomer
 * joins, which must find the same watch, and the channel gets ready. The outcome has the runs, and whether the backend
 * still has the channel when they are over.
 */
@JCStressTest
@Outcome(id = "\\w+, at new latecomer, NOTHING_PENDING, false", expect = ACCEPTABLE, desc = "The add holds")
@Outcome(expect = FORBIDDEN, desc = "Pending but not watched, watched twice, or never let go")
@State
public class AddAgainstGiveBack {
    private enum Cancel {
        BEFORE_THE_RUN,
        ON_THE_LOOP,
        BETWEEN_RUNS
    }

    private final Cancel cancel = Rig.anyOf(Cancel.values());
    private final Rig rig = new Rig();
    private final IoEvent old = rig.newReader("old");
    private final IoEvent added = rig.newReader("new");

    AddAgainstGiveBack() {
        old.add();
        rig.skipTo(0);
        if (cancel == Cancel.BEFORE_THE_RUN) {
            old.cancel();
        } else if (cancel == Cancel.ON_THE_LOOP) {
            rig.base.execute(old::cancel);
        }
    }

    @Actor
    void canceller() {
        rig.start.cross();
        if (cancel == Cancel.BETWEEN_RUNS) {
            old.cancel();
        } else {
            rig.base.runNonBlocking();
        }
    }

    @Actor
    void adder() {
        rig.start.cross();
        added.add();
    }

    @Arbiter
    void judge(LLLL_Result result) {
        result.r1 = cancel;
        rig.base.runNonBlocking();
        if (!rig.backend.isWatching()) {
            rig.note("unwatched");
        }
        rig.newReader("latecomer").add();
        rig.backend.makeReadable();
        result.r3 = rig.runThrough(1);
        result.r2 = rig.trace();
        result.r4 = rig.backend.isWatching();
    }
}
