package io.tickloop.core;

import io.tickloop.EventBase;
import io.tickloop.core.support.LoopClock;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

/** The submission limit is reached while the loop sleeps. */
class LimitTest extends EngineTest {
    private final LoopBase base = open(EventBase.builder().submissionLimit(1));

    @Test
    void aTimerThatAnotherProducerTakesInDoesNotCountForEver() throws Exception {
        Engine engine = base.engine;
        base.start();
        awaitTrue(engine.alarm::isSet);
        engine.lock.lock(); // The loop lets go of it when it has had its last look.
        engine.lock.unlock();

        // One producer is descheduled between its offer and its look at the alarm.
        Lane lane = engine.levels.standard.timerLanes.mine();
        var timer = new TaskEvent(engine, () -> {});
        timer.initialise(Word.withDeadline(Word.UNSEEN, LoopClock.NEVER));
        engine.offer(timer, lane);
        boolean accepted = isAccepted();
        engine.alarm.wakeBy(LoopClock.NEVER, lane);
        awaitTrue(() -> accepted || isAccepted());
    }

    private boolean isAccepted() {
        try {
            return base.schedule(Duration.ofHours(1), () -> {}).isPending();
        } catch (RejectedExecutionException refusal) {
            return false;
        }
    }
}
