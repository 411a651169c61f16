package io.tickloop.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.tickloop.Event;
import java.util.concurrent.TimeUnit;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** A call that needs the loop's attention comes just as the loop goes to sleep until second 9. */
@JCStressTest
@Outcome(id = "(ADD|ADD_URGENT|SCHEDULE|BRING_FORWARD), at 1", expect = ACCEPTABLE, desc = "The timer fires on time")
@Outcome(id = "(ACTIVATE|ACTIVATE_URGENT|EXECUTE|EXIT), at 0", expect = ACCEPTABLE, desc = "The loop answers at once")
@Outcome(expect = FORBIDDEN, desc = "The loop overslept")
@State
public class AddAgainstSleep {
    private enum Call {
        ADD,
        ADD_URGENT,
        SCHEDULE,
        BRING_FORWARD,
        ACTIVATE,
        ACTIVATE_URGENT,
        EXECUTE,
        EXIT
    }

    private final Call call = Rig.anyOf(Call.values());
    private final Rig rig = new Rig();
    private final Event far = rig.base.newTimer((event, ready) -> rig.base.exit());
    private final Event idle = rig.base.newTimer((event, ready) -> rig.base.exit());

    AddAgainstSleep() {
        far.addAt(Rig.second(9));
        rig.skipTo(0);
    }

    @Actor
    void loop() {
        rig.start.cross();
        rig.base.run();
        rig.note();
    }

    @Actor
    void caller() {
        rig.start.cross();
        switch (call) {
            case ADD -> idle.addAt(Rig.second(1));
            case ADD_URGENT -> idle.priority(Rig.URGENT).addAt(Rig.second(1));
            case SCHEDULE -> rig.base.schedule(1, TimeUnit.SECONDS, rig.base::exit);
            case BRING_FORWARD -> far.addAt(Rig.second(1));
            case ACTIVATE -> idle.activate();
            case ACTIVATE_URGENT -> idle.priority(Rig.URGENT).activate();
            case EXECUTE -> rig.base.execute(rig.base::exit);
            case EXIT -> rig.base.exit();
        }
        rig.backend.otherActorFinished.give();
    }

    @Arbiter
    void judge(LL_Result result) {
        result.r1 = call;
        result.r2 = rig.trace();
    }
}
