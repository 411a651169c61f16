package io.tickloop.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.tickloop.Event;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLLL_Result;

/**
 * A thread calls {@code cancelAndWait} just as the callback runs and adds its event again, for second 2. Then it adds
 * the event itself, for second 3. The outcome has what the cancel returned, whether the callback was still running,
 * what the add returned, and the runs.
 */
@JCStressTest
@Outcome(id = "true, false, false, at 3", expect = ACCEPTABLE, desc = "The cancel came before the callback")
@Outcome(id = "true, false, false, at 1 3", expect = ACCEPTABLE, desc = "The callback's add was cancelled")
@Outcome(expect = FORBIDDEN, desc = "The wait ended early, or the wrong add was cancelled")
@State
public class CancelAndWaitAgainstCallback {
    private final Rig rig = new Rig();
    private final Event timer = rig.base.newTimer((event, ready) -> addAgain(event));
    private volatile boolean running;

    CancelAndWaitAgainstCallback() {
        timer.addAt(Rig.second(1));
        rig.skipTo(1);
    }

    private void addAgain(Event event) {
        running = true;
        rig.note();
        StartLine.linger();
        if (rig.base.now() == Rig.second(1)) {
            event.addAt(Rig.second(2));
        }
        running = false;
    }

    @Actor
    void loop() {
        rig.start.cross();
        rig.base.runNonBlocking();
    }

    @Actor
    void canceller(LLLL_Result result) {
        rig.start.cross();
        try {
            result.r1 = timer.cancelAndWait();
        } catch (InterruptedException e) {
            throw new IllegalStateException("Nobody interrupts an actor", e);
        }
        result.r2 = running;
        result.r3 = timer.addAt(Rig.second(3));
    }

    @Arbiter
    void judge(LLLL_Result result) {
        rig.runThrough(3);
        result.r4 = rig.trace();
    }
}
