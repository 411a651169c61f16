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
import org.openjdk.jcstress.infra.results.LLLL_Result;

/**
 * A task is submitted just as the base closes. The outcome has its fate, its runs, and whether the executor has ended.
 */
@JCStressTest
@Outcome(id = "\\w+, refused, never, true", expect = ACCEPTABLE, desc = "Refused")
@Outcome(id = "(EXECUTE, accepted|SUBMIT, SUCCESS), at 0, true", expect = ACCEPTABLE, desc = "Run by the close")
@Outcome(id = "(SUBMIT|SCHEDULE), CANCELLED, never, true", expect = ACCEPTABLE, desc = "Cancelled by the close")
@Outcome(expect = FORBIDDEN, desc = "Lost, left hanging, or both refused and run")
@State
public class SubmitAgainstClose {
    private enum Call {
        EXECUTE,
        SUBMIT,
        SCHEDULE
    }

    private final Call call = Rig.anyOf(Call.values());
    private final Rig rig = new Rig();
    private final ScheduledExecutorService executor = rig.base.asScheduledExecutor();
    private @Nullable Future<?> future;

    SubmitAgainstClose() {}

    @Actor
    void closer() {
        rig.start.cross();
        rig.base.close();
    }

    @Actor
    void submitter(LLLL_Result result) {
        Runnable task = rig::note;
        rig.start.cross();
        try {
            switch (call) {
                case EXECUTE -> rig.base.execute(task);
                case SUBMIT -> future = executor.submit(task);
                case SCHEDULE -> future = executor.schedule(task, 1, TimeUnit.SECONDS);
            }
            result.r2 = "accepted";
        } catch (RejectedExecutionException e) {
            result.r2 = "refused";
        }
    }

    @Arbiter
    void judge(LLLL_Result result) {
        result.r1 = call;
        if (future != null) {
            result.r2 = future.state();
        }
        result.r3 = rig.trace();
        result.r4 = executor.isTerminated();
    }
}
