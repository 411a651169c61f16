package io.tickloop.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.tickloop.Watcher;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/**
 * A watcher is added just as its callback throws, which makes it rest. An idle callback stands in for a channel that
 * is always ready. The outcome has whether it is pending afterwards, and the runs up to second 1.
 */
@JCStressTest
@Outcome(id = "true, at 0 thrown 1 thrown", expect = ACCEPTABLE, desc = "It rested, since the add came first")
@Outcome(id = "true, at 0 thrown 0 thrown 1 thrown", expect = ACCEPTABLE, desc = "The add ended the rest")
@Outcome(expect = FORBIDDEN, desc = "Given up, or pending but never watched again")
@State
public class AddAgainstFailure {
    private final Exception failure = new Exception("thrown");
    private final Rig rig = new Rig();
    private final Watcher watcher = rig.base.newIdle((event, ready) -> fail());

    AddAgainstFailure() {
        watcher.add();
    }

    private void fail() throws Exception {
        rig.note();
        throw failure;
    }

    @Actor
    void loop() {
        rig.start.cross();
        rig.base.runNonBlocking();
    }

    @Actor
    void adder() {
        rig.start.cross();
        watcher.add();
    }

    @Arbiter
    void judge(LL_Result result) {
        result.r1 = watcher.isPending();
        rig.runThrough(1);
        result.r2 = rig.trace();
    }
}
