package io.tickloop.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLLLL_Result;

/**
 * A future is cancelled or waited for just as its task starts and ends. Another task follows, which no interrupt may
 * hit. The outcome has what the call returned, the future's state, the runs, and whether the executor can end.
 */
@JCStressTest
@Outcome(id = "(CANCEL|INTERRUPT), true, CANCELLED, at next, true", expect = ACCEPTABLE, desc = "Cancelled in time")
@Outcome(id = "(CANCEL|INTERRUPT\\w*), true, CANCELLED, at task next, true", expect = ACCEPTABLE, desc = "In mid-run")
@Outcome(id = "(CANCEL|INTERRUPT), false, SUCCESS, at task next, true", expect = ACCEPTABLE, desc = "Too late")
@Outcome(id = "GET, result, SUCCESS, at task next, true", expect = ACCEPTABLE, desc = "The waiter got the result")
@Outcome(expect = FORBIDDEN, desc = "Both won, an interrupt strayed, or the waiter was forgotten")
@State
public class FutureAgainstRun {
    /** A waiter that is not woken by then counts as forgotten. */
    private static final long PATIENCE_SECONDS = 30;

    private enum Call {
        CANCEL,
        INTERRUPT,
        /** The task and the caller wait for each other, since a busy machine would seldom bring this about. */
        INTERRUPT_IN_MID_RUN,
        GET
    }

    private final Call call = Rig.anyOf(Call.values());
    private final Rig rig = new Rig();
    private final Cue begun = new Cue();
    private final ScheduledExecutorService executor = rig.base.asScheduledExecutor();
    private final Future<String> future = executor.submit(this::task);

    FutureAgainstRun() {
        executor.execute(this::next);
    }

    private String task() {
        rig.note("task");
        begun.give();
        if (call == Call.INTERRUPT_IN_MID_RUN) {
            rig.backend.otherActorFinished.await();
        }
        StartLine.linger();
        return "result";
    }

    private void next() {
        rig.note("next");
        rig.noteAnyInterrupt();
    }

    @Actor
    void loop() {
        rig.start.cross();
        rig.base.runNonBlocking();
        if (call == Call.INTERRUPT) {
            rig.backend.otherActorFinished.await();
        }
        rig.noteAnyInterrupt();
    }

    @Actor
    void caller(LLLLL_Result result) {
        rig.start.cross();
        if (call == Call.INTERRUPT_IN_MID_RUN) {
            begun.await();
        }
        try {
            result.r2 = call == Call.GET
                    ? future.get(PATIENCE_SECONDS, TimeUnit.SECONDS)
                    : future.cancel(call != Call.CANCEL);
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            result.r2 = e.getClass().getSimpleName();
        } finally {
            rig.backend.otherActorFinished.give();
        }
    }

    @Arbiter
    void judge(LLLLL_Result result) {
        result.r1 = call;
        result.r3 = future.state();
        result.r4 = rig.trace();
        executor.shutdown();
        result.r5 = executor.isTerminated();
    }
}
