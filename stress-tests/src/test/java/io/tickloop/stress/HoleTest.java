package io.tickloop.stress;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The races with a producer that stops in mid-offer. They take three threads, so they are played step by step. */
class HoleTest {
    private static final Duration HOUR = Duration.ofHours(1);

    /** Long enough for a loop to have gone back to sleep. If it has not, a test only proves less. */
    private static final Duration SETTLING = Duration.ofMillis(100);

    /** Far more than the loop needs for one timer, and far fewer than it would make if it spun. */
    private static final int FEW_TURNS = 50;

    @AutoClose
    private final EventBase base = EventBase.create();

    @ParameterizedTest
    @ValueSource(strings = {"timers", "tasks"})
    void theLoopSleepsAtAHoleAndStillServesItsTimers(String lane) throws Exception {
        Hole hole = Hole.inLane(lane, base);
        var fired = new CountDownLatch(1);
        base.newPrepare((hook, ready) -> {
                    hook.cancel();
                    base.schedule(SETTLING, fired::countDown);
                })
                .add();
        hole.dig(lane.equals("tasks") ? () -> base.execute(() -> {}) : () -> base.schedule(HOUR, () -> {}));
        try {
            base.start();
            fired.await();

            long turns = base.statistics().turns();
            assertTrue(turns < FEW_TURNS, turns + " turns");
        } finally {
            hole.fill();
        }
    }

    @Test
    void aFarTimerThatFillsAHoleWakesTheLoopForWhatLiesBehindIt() throws Exception {
        Hole hole = Hole.inLane("timers", base);
        var fired = new CountDownLatch(1);
        base.newPrepare((hook, ready) -> {
                    hook.cancel();
                    base.schedule(HOUR, () -> {}); // So that the loop has a plan, which the far timer does not beat.
                })
                .add();
        hole.dig(() -> base.schedule(HOUR.multipliedBy(2), () -> {}));
        base.schedule(Duration.ZERO, fired::countDown);
        base.start();
        assertFalse(fired.await(SETTLING.toNanos(), TimeUnit.NANOSECONDS));

        hole.fill();

        fired.await();
    }

    @Test
    void closeWaitsAtAHoleAndRunsTheAcceptedTasksBehindIt() throws Exception {
        Hole hole = Hole.inLane("tasks", base);
        List<String> ran = new CopyOnWriteArrayList<>();
        hole.dig(() -> base.execute(() -> ran.add("in the hole")));
        base.execute(() -> ran.add("behind it"));
        Thread closer = Thread.ofPlatform().daemon().start(base::close);
        boolean closedAtTheHole = closer.join(SETTLING);

        hole.fill();
        closer.join();

        assertFalse(closedAtTheHole);
        assertEquals(List.of("in the hole", "behind it"), ran);
    }
}
