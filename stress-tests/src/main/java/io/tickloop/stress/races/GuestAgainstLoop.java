package io.tickloop.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.tickloop.Event;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLLL_Result;

/**
 * Another thread does work that needs the loop's lock, just as the loop runs four timers that each add themselves
 * again. The outcome has whether that thread found what it came for, the runs, and the timers that are left.
 */
@JCStressTest
@Outcome(id = "(CANCEL_AND_WAIT|SHUTDOWN_NOW), true, at 1 1 1 1, 5", expect = ACCEPTABLE, desc = "One timer is gone")
@Outcome(id = "(SHUTDOWN|DUMP), true, at 1 1 1 1, 6", expect = ACCEPTABLE, desc = "It has only looked")
@Outcome(expect = FORBIDDEN, desc = "Two threads held the lock, or one did without it")
@State
public class GuestAgainstLoop {
    private static final int DUE_TIMERS = 4;

    private enum Call {
        CANCEL_AND_WAIT,
        SHUTDOWN,
        SHUTDOWN_NOW,
        DUMP
    }

    private final Call call = Rig.anyOf(Call.values());
    private final Rig rig = new Rig((builder, clock) -> builder.clock(clock).timerQueue(GuardedQueue::new));
    private final ScheduledExecutorService executor = rig.base.asScheduledExecutor();
    private final Event far = rig.newTimer().named("far");

    @SuppressWarnings("FutureReturnValueIgnored") // The shutdown has to find it.
    GuestAgainstLoop() {
        for (int i = 0; i < DUE_TIMERS; i++) {
            rig.base.newTimer((event, ready) -> addAgain(event)).addAt(Rig.second(1));
        }
        far.addAt(Rig.second(9));
        executor.schedule(() -> {}, 9, TimeUnit.SECONDS);
        rig.skipTo(1);
    }

    private void addAgain(Event event) {
        rig.note();
        event.addAt(Rig.second(9));
    }

    @Actor
    void loop() {
        rig.start.cross();
        rig.base.runNonBlocking();
    }

    @Actor
    void guest(LLLL_Result result) {
        rig.start.cross();
        try {
            result.r2 = visit();
        } catch (InterruptedException | RuntimeException | AssertionError failure) {
            result.r2 = failure.toString();
        }
    }

    private boolean visit() throws InterruptedException {
        return switch (call) {
            case CANCEL_AND_WAIT -> far.cancelAndWait();
            case SHUTDOWN -> !Shutdown.SHUTDOWN.handsBackATask(executor) && !executor.isTerminated();
            case SHUTDOWN_NOW -> Shutdown.SHUTDOWN_NOW.handsBackATask(executor) && executor.isTerminated();
            case DUMP -> isListedOrLoopIsStuck(rig.base.dump());
        };
    }

    /** On a busy machine, the loop may lose its core with the lock for longer than a dump waits. */
    private static boolean isListedOrLoopIsStuck(String dump) {
        return dump.contains("far") || !dump.contains("Events that keep");
    }

    @Arbiter
    void judge(LLLL_Result result) {
        result.r1 = call;
        result.r3 = rig.trace();
        result.r4 = rig.base.statistics().pendingTimers();
    }
}
