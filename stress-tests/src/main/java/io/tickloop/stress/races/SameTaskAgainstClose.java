package io.tickloop.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/**
 * Two threads submit the same task, and one of them goes on to close the base. The other submits a task of its own
 * first, so the order shows whose turn the shared one has run in. The outcome has that thread's fate, and the runs.
 */
@JCStressTest
@Outcome(id = "accepted, at (shared own|own shared) shared", expect = ACCEPTABLE, desc = "A run for each")
@Outcome(id = "refused, at (shared|shared own|own shared)", expect = ACCEPTABLE, desc = "Only the closer's run")
@Outcome(expect = FORBIDDEN, desc = "One submission was taken for the other")
@State
public class SameTaskAgainstClose {
    private final Rig rig = new Rig();
    private final Executor executor = Rig.anyOf(new Executor[] {rig.base, rig.base.asScheduledExecutor()});
    private final Runnable shared = this::noteShared;

    SameTaskAgainstClose() {}

    private void noteShared() {
        rig.note("shared");
    }

    @Actor
    void closer() {
        rig.start.cross();
        executor.execute(shared);
        rig.base.close();
    }

    @Actor
    void submitter(LL_Result result) {
        Runnable own = () -> rig.note("own");
        rig.start.cross();
        try {
            executor.execute(own);
            executor.execute(shared);
            result.r1 = "accepted";
        } catch (RejectedExecutionException refusal) {
            result.r1 = "refused";
        }
    }

    @Arbiter
    void judge(LL_Result result) {
        result.r2 = rig.trace();
    }
}
