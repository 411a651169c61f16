package io.tickloop.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLLLL_Result;

/**
 * A task is given to an executor just as it shuts down. The loop runs only afterwards. The outcome has the task's fate,
 * its runs, whether a timer was left after second 0, and whether the executor has ended.
 */
@JCStressTest
@Outcome(id = "\\w+ \\w+, refused, never, NOTHING_PENDING, true", expect = ACCEPTABLE, desc = "Refused")
@Outcome(
        id = "SHUTDOWN (EXECUTE, accepted|SUBMIT, SUCCESS), at 0, NOTHING_PENDING, true",
        expect = ACCEPTABLE,
        desc = "Run after the shutdown")
@Outcome(id = "SHUTDOWN SCHEDULE, SUCCESS, at 1, MORE_PENDING, true", expect = ACCEPTABLE, desc = "Run when due")
@Outcome(id = "SHUTDOWN REPEAT, CANCELLED, never, NOTHING_PENDING, true", expect = ACCEPTABLE, desc = "Stopped")
@Outcome(
        id = "SHUTDOWN_NOW (EXECUTE, accepted|\\w+, CANCELLED) and handed back, never, NOTHING_PENDING, true",
        expect = ACCEPTABLE,
        desc = "Handed back")
@Outcome(expect = FORBIDDEN, desc = "Lost, left hanging, run too late, or with two fates")
@State
public class SubmitAgainstShutdown {
    private enum Call {
        EXECUTE,
        SUBMIT,
        SCHEDULE,
        REPEAT
    }

    private final Call call = Rig.anyOf(Call.values());
    private final Shutdown shutdown = Rig.anyOf(Shutdown.values());

    /** A thread's first timer opens its lane, and later ones only take a slot there. */
    private final boolean firstOfItsThread = Rig.anyOf(new Boolean[] {true, false});

    private final Rig rig = new Rig();
    private final ScheduledExecutorService executor = rig.base.asScheduledExecutor();
    private final Cue prepared = new Cue();
    private @Nullable Future<?> future;
    private boolean refused;
    private boolean handedBack;

    SubmitAgainstShutdown() {}

    @Actor
    void stopper() {
        prepared.await();
        rig.start.cross();
        handedBack = shutdown.handsBackATask(executor);
    }

    @Actor
    void submitter() {
        Runnable task = this::run;
        if (!firstOfItsThread) {
            executor.schedule(task, 1, TimeUnit.SECONDS).cancel(false);
        }
        prepared.give();
        rig.start.cross();
        try {
            switch (call) {
                case EXECUTE -> executor.execute(task);
                case SUBMIT -> future = executor.submit(task);
                case SCHEDULE -> future = executor.schedule(task, 1, TimeUnit.SECONDS);
                case REPEAT -> future = executor.scheduleAtFixedRate(task, 1, 1, TimeUnit.SECONDS);
            }
        } catch (RejectedExecutionException e) {
            refused = true;
        }
    }

    private void run() {
        rig.note();
        if (executor.isTerminated()) {
            rig.note("terminated");
        }
    }

    @Arbiter
    void judge(LLLLL_Result result) {
        result.r1 = shutdown + " " + call;
        result.r4 = rig.runThrough(0);
        rig.runThrough(2);
        String fate = future != null ? future.state().name() : refused ? "refused" : "accepted";
        result.r2 = handedBack ? fate + " and handed back" : fate;
        result.r3 = rig.trace();
        result.r5 = executor.isTerminated();
    }
}
