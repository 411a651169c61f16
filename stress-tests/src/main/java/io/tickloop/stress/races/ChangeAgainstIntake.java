package io.tickloop.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.tickloop.Event;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLLL_Result;

/**
 * A timer for second 3 is changed just as the loop takes in its first add. The outcome has what the call returned, the
 * timers that the loop holds after another turn, and the runs.
 */
@JCStressTest
@Outcome(id = "\\w+ BRING_FORWARD, true, 1, at 1", expect = ACCEPTABLE, desc = "One run, at the last deadline")
@Outcome(id = "\\w+ CANCEL_AND_ADD, true, 1, at 2", expect = ACCEPTABLE, desc = "One run, for the second add")
@Outcome(id = "\\w+ CANCEL, true, 0, never", expect = ACCEPTABLE, desc = "The loop has let it go")
@Outcome(expect = FORBIDDEN, desc = "The loop missed the change, or undid it")
@State
public class ChangeAgainstIntake {
    /** An event of {@code schedule} and a task come in with a flag of their own. */
    private enum Kind {
        ADDED,
        SCHEDULED,
        TASK
    }

    private enum Call {
        BRING_FORWARD,
        CANCEL,
        CANCEL_AND_ADD
    }

    private final Kind kind = Rig.anyOf(Kind.values());
    private final Call call = kind == Kind.TASK ? Call.CANCEL : Rig.anyOf(Call.values());
    private final Rig rig = new Rig();
    private final Runnable work = rig::note;
    private final Event timer = kind == Kind.SCHEDULED ? rig.base.schedule(3, TimeUnit.SECONDS, work) : rig.newTimer();
    private final @Nullable Future<?> task =
            kind == Kind.TASK ? rig.base.asScheduledExecutor().schedule(work, 3, TimeUnit.SECONDS) : null;

    ChangeAgainstIntake() {
        if (kind == Kind.ADDED) {
            timer.addAt(Rig.second(3));
        }
    }

    @Actor
    void loop() {
        rig.start.cross();
        rig.base.runNonBlocking();
    }

    @Actor
    void caller(LLLL_Result result) {
        rig.start.cross();
        result.r2 = switch (call) {
            case BRING_FORWARD -> timer.addAt(Rig.second(1));
            case CANCEL -> task == null ? timer.cancel() : task.cancel(false);
            case CANCEL_AND_ADD -> timer.cancel() && !timer.addAt(Rig.second(2));
        };
    }

    @Arbiter
    void judge(LLLL_Result result) {
        result.r1 = kind + " " + call;
        rig.runThrough(0);
        result.r3 = rig.base.statistics().pendingTimers();
        rig.runThrough(3);
        result.r4 = rig.trace();
    }
}
