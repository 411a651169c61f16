package io.tickloop.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLLLL_Result;

/**
 * An executor shuts down just as its last task runs. It has to terminate, but not before that run is over, and no
 * interrupt may outlast the run. The outcome has the task's fate, its runs, whether a timer was left, and whether the
 * executor has ended.
 */
@JCStressTest
@Outcome(id = "\\w+ ONCE, SUCCESS, at 0, NOTHING_PENDING, true", expect = ACCEPTABLE, desc = "It ran")
@Outcome(
        id = "SHUTDOWN FIXED_\\w+, CANCELLED, (never|at 0), NOTHING_PENDING, true",
        expect = ACCEPTABLE,
        desc = "Stopped before or after its first run")
@Outcome(
        id = "SHUTDOWN_NOW \\w+, CANCELLED and handed back, never, NOTHING_PENDING, true",
        expect = ACCEPTABLE,
        desc = "Handed back before it ran")
@Outcome(
        id = "SHUTDOWN_NOW FIXED_\\w+, CANCELLED( and handed back)?, at 0, NOTHING_PENDING, true",
        expect = ACCEPTABLE,
        desc = "Stopped during its first run, or handed back after it")
@Outcome(expect = FORBIDDEN, desc = "It ran on, the termination was early or never came, or an interrupt strayed")
@State
public class ShutdownAgainstRun {
    private enum Kind {
        ONCE,
        FIXED_RATE,
        FIXED_DELAY
    }

    private final Kind kind = Rig.anyOf(Kind.values());
    private final Shutdown shutdown = Rig.anyOf(Shutdown.values());

    /** Whether the task and the stopper wait for each other, since a busy machine would seldom bring that about. */
    private final boolean inMidRun = Rig.anyOf(new Boolean[] {true, false, false, false});

    private final Cue begun = new Cue();
    private final Rig rig = new Rig();
    private final ScheduledExecutorService executor = rig.base.asScheduledExecutor();
    private final Future<?> future;
    private boolean handedBack;

    ShutdownAgainstRun() {
        future = switch (kind) {
            case ONCE -> executor.submit(this::run);
            case FIXED_RATE -> executor.scheduleAtFixedRate(this::run, 0, 1, TimeUnit.SECONDS);
            case FIXED_DELAY -> executor.scheduleWithFixedDelay(this::run, 0, 1, TimeUnit.SECONDS);
        };
    }

    private void run() {
        rig.note();
        begun.give();
        if (inMidRun) {
            rig.backend.otherActorFinished.await();
        }
        StartLine.linger();
        if (executor.isTerminated()) {
            rig.note("terminated");
        }
    }

    @Actor
    void loop() {
        rig.start.cross();
        rig.base.runNonBlocking();
        rig.backend.otherActorFinished.await();
        rig.noteAnyInterrupt();
    }

    @Actor
    void stopper() {
        rig.start.cross();
        if (inMidRun) {
            begun.await();
        }
        try {
            handedBack = shutdown.handsBackATask(executor);
        } finally {
            rig.backend.otherActorFinished.give();
        }
    }

    @Arbiter
    void judge(LLLLL_Result result) {
        result.r1 = shutdown + " " + kind;
        result.r5 = executor.isTerminated();
        result.r4 = rig.runThrough(0);
        rig.runThrough(2);
        result.r2 = future.state() + (handedBack ? " and handed back" : "");
        result.r3 = rig.trace();
    }
}
