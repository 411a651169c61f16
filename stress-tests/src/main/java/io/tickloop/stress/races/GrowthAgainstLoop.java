package io.tickloop.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/**
 * An offer has to grow its lane just as the loop empties that, and then goes to sleep until second 9 or closes. The
 * outcome has the fate of the offer, and its runs.
 */
@JCStressTest
@Outcome(id = "TIMER, accepted, at 1", expect = ACCEPTABLE, desc = "The timer fires on time")
@Outcome(id = "TASK\\w*, accepted, at 0", expect = ACCEPTABLE, desc = "The task runs at once")
@Outcome(id = "TASK_AT_CLOSE, refused, never", expect = ACCEPTABLE, desc = "The close came first")
@Outcome(expect = FORBIDDEN, desc = "The loop took the growing lane for empty, and overslept or lost the task")
@State
public class GrowthAgainstLoop {
    private enum Offer {
        TIMER,
        TASK,
        TASK_AT_CLOSE
    }

    private final Offer offer = Rig.anyOf(Offer.values());
    private final Rig rig = new Rig();
    private final Cue filled = new Cue();
    private final Cue turning = new Cue();

    GrowthAgainstLoop() {
        rig.base.schedule(9, TimeUnit.SECONDS, rig.base::exit);
        rig.skipTo(0);
    }

    private void noteAndExit() {
        rig.note();
        rig.base.exit();
    }

    @Actor
    void loop() {
        filled.await();
        turning.give();
        rig.start.cross();
        if (offer == Offer.TASK_AT_CLOSE) {
            rig.base.close();
        } else {
            rig.base.run();
        }
    }

    @Actor
    void producer(LLL_Result result) {
        Runnable work = offer == Offer.TASK_AT_CLOSE ? rig::note : this::noteAndExit;
        if (offer == Offer.TIMER) {
            Rig.fillLane(() -> rig.base.schedule(9, TimeUnit.SECONDS, work).cancel());
        } else {
            Rig.fillLane(() -> rig.base.execute(() -> {}));
        }
        filled.give();
        turning.await();
        rig.start.cross();
        try {
            if (offer == Offer.TIMER) {
                rig.base.schedule(1, TimeUnit.SECONDS, work);
            } else {
                rig.base.execute(work);
            }
            result.r2 = "accepted";
        } catch (RejectedExecutionException refusal) {
            result.r2 = "refused";
        } finally {
            rig.backend.otherActorFinished.give();
        }
    }

    @Arbiter
    void judge(LLL_Result result) {
        result.r1 = offer;
        result.r3 = rig.trace();
    }
}
