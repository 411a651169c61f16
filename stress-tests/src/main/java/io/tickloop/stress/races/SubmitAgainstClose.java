package io.tickloop.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.tickloop.CloseHook;
import java.time.Duration;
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
 * A task, a future's timer or a close hook is submitted, or a hook is withdrawn, just as the base closes. The outcome
 * has its fate, its runs, and whether the executor has ended.
 */
@JCStressTest
@Outcome(id = "(EXECUTE|SUBMIT|SCHEDULE|DELAY|ON_CLOSE), refused, never, true", expect = ACCEPTABLE, desc = "Refused")
@Outcome(id = "(EXECUTE, accepted|SUBMIT, SUCCESS), at 0, true", expect = ACCEPTABLE, desc = "Run by the close")
@Outcome(id = "(SUBMIT|SCHEDULE), CANCELLED, never, true", expect = ACCEPTABLE, desc = "Cancelled by the close")
@Outcome(id = "DELAY, FAILED, never, true", expect = ACCEPTABLE, desc = "Failed by the close")
@Outcome(id = "ON_CLOSE, accepted, at 0, true", expect = ACCEPTABLE, desc = "The hook got in")
@Outcome(id = "WITHDRAW_HOOK, (withdrawn, never|too late, at 0), true", expect = ACCEPTABLE, desc = "One side won")
@Outcome(expect = FORBIDDEN, desc = "Lost, left hanging, or both refused and run")
@State
public class SubmitAgainstClose {
    private enum Call {
        EXECUTE,
        SUBMIT,
        SCHEDULE,
        DELAY,
        ON_CLOSE,
        WITHDRAW_HOOK
    }

    private final Call call = Rig.anyOf(Call.values());
    private final Rig rig = new Rig();
    private final ScheduledExecutorService executor = rig.base.asScheduledExecutor();
    private final Runnable task = rig::note;
    private final CloseHook hook = rig.base.onClose(call == Call.WITHDRAW_HOOK ? task : () -> {});
    private @Nullable Future<?> future;

    SubmitAgainstClose() {}

    @Actor
    void closer() {
        rig.start.cross();
        rig.base.close();
    }

    @Actor
    void submitter(LLLL_Result result) {
        rig.start.cross();
        try {
            result.r2 = "accepted";
            switch (call) {
                case EXECUTE -> rig.base.execute(task);
                case SUBMIT -> future = executor.submit(task);
                case SCHEDULE -> future = executor.schedule(task, 1, TimeUnit.SECONDS);
                case DELAY -> future = rig.base.delay(Duration.ofSeconds(1));
                case ON_CLOSE -> rig.base.onClose(task);
                case WITHDRAW_HOOK -> result.r2 = hook.cancel() ? "withdrawn" : "too late";
            }
        } catch (RejectedExecutionException | IllegalStateException e) {
            boolean documented = (e instanceof IllegalStateException) == (call == Call.ON_CLOSE);
            result.r2 = documented ? "refused" : e.toString();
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
