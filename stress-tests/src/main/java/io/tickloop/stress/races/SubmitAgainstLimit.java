package io.tickloop.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/**
 * One thread adds timers against a limit of four, while another draws on that limit too or runs the loop. The
 * outcome has how many were accepted and not cancelled, and how many of those have not run in the end.
 */
@JCStressTest
@Outcome(id = "(TIMERS|TASKS|ONE_TASK), [4-6], 0", expect = ACCEPTABLE, desc = "Each overshoots by one at most")
@Outcome(id = "(CHURN|LOOP), 0, 0", expect = ACCEPTABLE, desc = "Cancelled timers do not count")
@Outcome(expect = FORBIDDEN, desc = "Refused below the limit, accepted above it, or lost")
@State
public class SubmitAgainstLimit {
    private static final int LIMIT = 4;
    private static final int MOST_CALLS = 3 * LIMIT;
    private static final int RIGS_AT_A_TIME = 256;
    private static final Queue<Rig> RIGS = new ArrayDeque<>();

    /** What the second thread does. Against the last two, the first one cancels each timer at once. */
    private enum Rival {
        TIMERS,
        TASKS,
        /** It leaves its lane with the rest of a block. */
        ONE_TASK,
        CHURN,
        LOOP
    }

    private final Rival rival = Rig.anyOf(Rival.values());
    private final Rig rig = nextRig();
    private final Runnable work = this::run;

    private int acceptedOfOne;
    private int acceptedOfOther;
    private int runs;
    private volatile boolean refusedInChurn;

    SubmitAgainstLimit() {}

    /** The limit holds from the first run on, and never for the thread that makes it. So no actor may make it. */
    private static synchronized Rig nextRig() {
        if (RIGS.isEmpty()) {
            CompletableFuture.runAsync(SubmitAgainstLimit::makeRigs, work -> new Thread(work).start())
                    .join();
        }
        return RIGS.remove();
    }

    private static void makeRigs() {
        for (int i = 0; i < RIGS_AT_A_TIME; i++) {
            var rig = new Rig((builder, clock) -> builder.clock(clock).submissionLimit(LIMIT));
            rig.skipTo(0);
            RIGS.add(rig);
        }
    }

    private void run() {
        runs++;
    }

    @Actor
    void one() {
        rig.start.crossAbreast();
        if (rival == Rival.CHURN || rival == Rival.LOOP) {
            churn();
        } else {
            acceptedOfOne = untilRefused(MOST_CALLS, this::schedule);
        }
    }

    @Actor
    void other() {
        rig.start.crossAbreast();
        switch (rival) {
            case TIMERS -> acceptedOfOther = untilRefused(MOST_CALLS, this::schedule);
            case TASKS -> acceptedOfOther = untilRefused(MOST_CALLS, () -> rig.base.execute(work));
            case ONE_TASK -> acceptedOfOther = untilRefused(1, () -> rig.base.execute(work));
            case CHURN -> churn();
            case LOOP -> rig.base.runNonBlocking();
        }
    }

    private void schedule() {
        rig.base.schedule(1, TimeUnit.SECONDS, work);
    }

    private void churn() {
        Runnable addAndCancel =
                () -> rig.base.schedule(1, TimeUnit.SECONDS, work).cancel();
        if (untilRefused(MOST_CALLS, addAndCancel) < MOST_CALLS) {
            refusedInChurn = true;
        }
    }

    /** Returns how many calls were accepted. */
    private static int untilRefused(int mostCalls, Runnable call) {
        for (int accepted = 0; accepted < mostCalls; accepted++) {
            try {
                call.run();
            } catch (RejectedExecutionException refusal) {
                return accepted;
            }
        }
        return mostCalls;
    }

    @Arbiter
    void judge(LLL_Result result) {
        rig.runThrough(1);
        result.r1 = refusedInChurn ? rival + " refused" : rival;
        result.r2 = acceptedOfOne + acceptedOfOther;
        result.r3 = acceptedOfOne + acceptedOfOther - runs;
    }
}
