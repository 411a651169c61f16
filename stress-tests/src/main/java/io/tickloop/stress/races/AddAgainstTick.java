package io.tickloop.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.tickloop.Event;
import io.tickloop.MissedTicks;
import java.time.Duration;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/**
 * A persistent timer gets a new deadline and period just as the loop re-arms it. The loop is a second late and catches
 * up, so the old deadline with the new period would show as a second tick at once.
 */
@JCStressTest
@Outcome(id = "true, at 4 5", expect = ACCEPTABLE, desc = "The add came before the tick")
@Outcome(id = "true, at 2 4 5", expect = ACCEPTABLE, desc = "The add came after the tick")
@Outcome(expect = FORBIDDEN, desc = "The re-arming overwrote the add, or mixed with it")
@State
public class AddAgainstTick {
    private static final Duration ONE_SECOND = Duration.ofSeconds(1);

    private final Rig rig = new Rig();
    private final Event timer = rig.newTimer().persistent().missedTicks(MissedTicks.CATCH_UP);

    AddAgainstTick() {
        timer.addAt(Rig.second(1), Duration.ofSeconds(9));
        rig.skipTo(2);
    }

    @Actor
    void loop() {
        rig.start.cross();
        rig.base.runNonBlocking();
        rig.base.runNonBlocking();
    }

    @Actor
    void adder(LL_Result result) {
        rig.start.cross();
        result.r1 = timer.addAt(Rig.second(4), ONE_SECOND);
    }

    @Arbiter
    void judge(LL_Result result) {
        rig.runThrough(5);
        result.r2 = rig.trace();
    }
}
