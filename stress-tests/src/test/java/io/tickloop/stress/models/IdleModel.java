package io.tickloop.stress.models;

import static org.junit.jupiter.api.Assertions.assertFalse;

import io.tickloop.Event;
import io.tickloop.RunResult;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import org.jetbrains.lincheck.datastructures.Operation;

/**
 * A thread adds a timer that another is still changing. Once that add has returned, the loop does not think itself
 * idle.
 */
public class IdleModel extends Model {
    private final Event timer = base.newTimer((event, ready) -> {});

    private volatile boolean isPersistent;
    private volatile boolean seemedIdle;

    public IdleModel() {}

    @Operation
    public void persistent() {
        timer.persistent();
        isPersistent = true;
    }

    @Operation
    public void turn() {
        OneStep.run(base::runNonBlocking);
    }

    private void addTimer() {
        if (isPersistent) {
            timer.addAt(SECOND, Duration.ofSeconds(1));
        } else {
            timer.addAt(SECOND);
        }
    }

    @Operation
    public void add() {
        try {
            addTimer();
        } catch (IllegalStateException | RejectedExecutionException closing) {
            // The other thread's add is the one that counts.
        }
    }

    @Operation
    public void addAndTurn() {
        addTimer();
        seemedIdle = base.runNonBlocking() == RunResult.NOTHING_PENDING;
    }

    @Operation
    @SuppressWarnings("FutureReturnValueIgnored")
    public void addAndCloseWhenIdle() {
        addTimer();
        base.closeWhenIdle(Duration.ofHours(1));
        seemedIdle = base.runNonBlocking() == RunResult.CLOSED;
    }

    @Override
    void validate() {
        assertFalse(seemedIdle, "the loop has ended with a timer pending");
    }
}
