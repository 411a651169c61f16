package io.tickloop.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.tickloop.Event;
import io.tickloop.Statistics;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/**
 * A timer is cancelled just as the loop goes to sleep for an hour, or ends the nap for an earlier cancel. The loop must
 * not stay asleep with it. The outcome has the timers and submissions that the base holds when the loop is left asleep.
 * It uses the system's clock, since the loop naps on no other.
 */
@JCStressTest
@Outcome(id = "\\w+( after another)?, 1", expect = ACCEPTABLE, desc = "Only the timer that it sleeps for")
@Outcome(expect = FORBIDDEN, desc = "The cancel did not end the sleep")
@State
public class CancelAgainstSleep {
    private enum Kind {
        FILED,
        FILED_TASK,
        UNSEEN,
        UNSEEN_TASK,
        SUBMITTED
    }

    private final Kind kind = Rig.anyOf(Kind.values());
    private final boolean afterAnother = Rig.anyOf(new Boolean[] {true, false});
    private final Rig rig = new Rig((builder, virtualClock) -> {});
    private final Runnable cancel;

    private long held;

    CancelAgainstSleep() {
        rig.base.schedule(1, TimeUnit.HOURS, () -> {});
        cancel = switch (kind) {
            case FILED -> schedule()::cancel;
            case FILED_TASK -> cancelOf(scheduleTask());
            case UNSEEN -> () -> schedule().cancel();
            case UNSEEN_TASK -> () -> scheduleTask().cancel(false);
            case SUBMITTED -> this::addAndCancel;
        };
        rig.skipTo(0);
        if (afterAnother) {
            schedule().cancel();
        }
        rig.backend.whenLeftAsleep(this::lookAndExit);
    }

    private Event schedule() {
        return rig.base.schedule(2, TimeUnit.HOURS, () -> {});
    }

    private Future<?> scheduleTask() {
        return rig.base.asScheduledExecutor().schedule(() -> {}, 2, TimeUnit.HOURS);
    }

    private static Runnable cancelOf(Future<?> task) {
        return () -> task.cancel(false);
    }

    private void addAndCancel() {
        Event timer = rig.newTimer();
        timer.add(2, TimeUnit.HOURS);
        timer.cancel();
    }

    private void lookAndExit() {
        Statistics statistics = rig.base.statistics();
        held = Math.max(held, statistics.pendingTimers() + statistics.backlog());
        rig.base.exit();
    }

    @Actor
    void loop() {
        rig.start.cross();
        rig.base.run();
    }

    @Actor
    void canceller() {
        rig.start.cross();
        try {
            cancel.run();
        } finally {
            rig.backend.otherActorFinished.give();
        }
    }

    @Arbiter
    void judge(LL_Result result) {
        result.r1 = afterAnother ? kind + " after another" : kind;
        result.r2 = held;
    }
}
